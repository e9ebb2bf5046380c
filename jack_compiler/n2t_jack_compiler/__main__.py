from n2t_jack_compiler.compiler_cli import main

raise SystemExit(main())
