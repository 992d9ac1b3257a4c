from trinity.cli.main import main

raise SystemExit(main())
