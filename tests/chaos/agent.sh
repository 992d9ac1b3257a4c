# Every fake agent of the campaign, and its check. The name that it is called by is its part.
# It follows its job's plan, and notes in the ledger what it really did. Both lie outside the disk that fills.
part=${0##*/}
case $part in
    claude) prompt=$(cat) ;;
    *) for prompt; do :; done ;;
esac
piece=w heard=-
case $prompt in *piece=*) piece=${prompt#*piece=} piece=${piece%%[!a-z]*} ;; esac
case $prompt in *change-of-mind*) heard=steer ;; esac

# An author leaves its job, its task, its round and the work's quality in PIECE.work, for reviewers and checks to see.
job= seen=- round=0 qualities=
if [ "$part" = check ]; then
    seen=
    for file in *.work; do
        [ -s "$file" ] && read -r job task _ quality <"$file" && seen=$seen+$task qualities="$qualities $quality"
    done
    [ -f mine.txt ] && seen=$seen+uncommitted
elif [ -s "$piece.work" ]; then
    read -r job seen round _ <"$piece.work"
fi
if [ -z "$job" ]; then
    job=${prompt#*job-}
    job=job-${job%%[!0-9]*}
fi
if [ "$part" = check ] && [ -z "$qualities" ]; then
    nap=0 stray=0 seen=before-$TRINITY_TASK_ID # the tree from before the work, on which the check passes
else
    . "$CHAOS/plans/$job"
fi

case $part in
    author*)
        step=$piece+$seen
        [ -s same.txt ] && read -r line <same.txt && case $line in '<<<'*) step=$step+conflict ;; esac ;;
    reviewer* | check) step=$seen ;;
    *) step=${prompt##* } piece=$step ;;
esac
case $step in *[!a-z0-9+-]* | '') step=later piece=later ;; esac # a prompt of Trinity's, which repeats the task
read -r _ _ _ supervisor _ </proc/$PPID/stat
note() { echo "$1 $TRINITY_TASK_ID $job $part $piece $step $heard $PPID ${supervisor:-0} $2 $3 $PWD" >>"$CHAOS/ledger"; }
finish() { note end "$1" "$2"; exit "$1"; }
# As a real program does, it fails if it cannot write its answer.
say() { printf '%s\n' "$1" || finish 74 unsaid; }
verdict() { say '```json
{"decision": "'$1'", "weighted_score": '$2', "blocking": ['"$3"'], "advisories": []}
```'; finish 0 "$1"; }

note start - -
[ "$stray" = 0 ] || setsid sleep 600 &
[ "$part" = vandal ] && rm mine.txt .env && echo gone >app.py && echo gone >staged.txt
[ "$part" = "$slow" ] && nap=600
[ "$nap" = 0 ] || sleep "$nap" || exit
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
        round=$((round + 1)) quality=good
        # Two pieces that each claim to be the only one pass apart, and fail together.
        [ "$rivalry" = clash ] && quality=only
        for file in *.work; do
            [ "$file" != "$piece.work" ] && [ -s "$file" ] && read -r _ _ _ other <"$file" && [ "$other" = only ] && quality=good
        done
        [ "$round" -ge "$checks_from" ] || quality=bad
        echo "$job $TRINITY_TASK_ID $round $quality" >draft && mv draft "$piece.work" || finish 74 unsaid
        [ "$rivalry" != conflict ] || echo "$piece" >same.txt || finish 74 unsaid
        case $piece in w | a) echo "# $TRINITY_TASK_ID" >>app.py || finish 74 unsaid ;; esac
        say "$answer"
        finish 0 answer ;;
    check)
        case $qualities in *bad* | *only*only*) finish 1 FAIL ;; esac
        finish 0 PASS ;;
    reviewer-a) verdict PASS 9 ;;
    reviewer-b)
        [ "$quirk" = crash ] && finish 3 crash
        [ "$quirk" = babble ] && say "Looks fine, PASS." && finish 0 babble
        [ "$round" -ge "$passes_from" ] && verdict PASS 9
        verdict FIX 4 '{"title": "Wrong", "evidence": "'$piece'.work:1"}' ;;
    *)
        if [ "$TRINITY_DEPTH" -lt "$nest" ]; then
            trinity zc --json $waits "plain:$TRINITY_TASK_ID" "$job below-$step" >"$CHAOS/heard/$TRINITY_TASK_ID" 2>&1
        fi
        say "$answer"
        finish "$code" answer ;;
esac
