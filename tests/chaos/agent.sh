# Every fake agent of the campaign, and its check. The name that it is called by is its part.
# It follows its job's plan, and notes in the ledger what it really did. Both lie outside the disk that fills.
part=${0##*/}
case $part in
    claude) prompt=$(cat) ;;
    *) for prompt; do :; done ;;
esac

# An author leaves its job, its task and its round in work.txt, which is what reviewers and checks then see.
job= seen=- round=0
[ -s work.txt ] && read -r job seen round <work.txt
if [ -z "$job" ]; then
    job=${prompt#*job-}
    job=job-${job%%[!0-9]*}
fi
if [ "$part $seen" = "check -" ]; then
    nap=0 stray=0 checks_from=0 seen=before-$TRINITY_TASK_ID # the tree from before the work, on which the check passes
else
    . "$CHAOS/plans/$job"
fi

case $part in
    author*) round=$((round + 1)) step=$round ;;
    reviewer* | check) step=$seen ;;
    *) step=${prompt##* } ;;
esac
read -r _ _ _ supervisor _ </proc/$PPID/stat
note() { echo "$1 $TRINITY_TASK_ID $job $part $step $PPID ${supervisor:-0} $2 $3 $PWD" >>"$CHAOS/ledger"; }
finish() { note end "$1" "$2"; exit "$1"; }
# As a real program does, it fails if it cannot write its answer.
say() { printf '%s\n' "$1" || finish 74 unsaid; }
verdict() { say '```json
{"decision": "'$1'", "weighted_score": '$2', "blocking": ['"$3"'], "advisories": []}
```'; finish 0 "$1"; }

note start - -
[ "$stray" = 0 ] || setsid sleep 600 &
sleep "$nap" || exit
answer=answer-$TRINITY_TASK_ID
case $part in
    claude)
        session=s-$TRINITY_TASK_ID
        for word; do
            [ "$last" = --resume ] && session=$word
            last=$word
        done
        say '{"type": "system", "subtype": "init", "session_id": "'$session'"}'
        say '{"type": "result", "subtype": "success", "result": "'$answer'", "session_id": "'$session'"}'
        finish 0 answer ;;
    author*)
        echo "$job $TRINITY_TASK_ID $round" >work.txt || finish 74 unsaid
        say "$answer"
        finish 0 answer ;;
    check)
        [ "$round" -ge "$checks_from" ] && finish 0 PASS
        finish 1 FAIL ;;
    reviewer-a) verdict PASS 9 ;;
    reviewer-b)
        [ "$quirk" = crash ] && finish 3 crash
        [ "$quirk" = babble ] && say "Looks fine, PASS." && finish 0 babble
        [ "$round" -ge "$passes_from" ] && verdict PASS 9
        verdict FIX 4 '{"title": "Wrong", "evidence": "work.txt:1"}' ;;
    *)
        if [ "$TRINITY_DEPTH" -lt "$nest" ]; then
            trinity zc --json $waits "plain:$TRINITY_TASK_ID" "$job below-$step" >"$CHAOS/heard/$TRINITY_TASK_ID" 2>&1
        fi
        say "$answer"
        finish "$code" answer ;;
esac
