import sys

from n2t_assembler.cli import main

sys.exit(main())
