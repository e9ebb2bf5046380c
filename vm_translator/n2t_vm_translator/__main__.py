import sys

from n2t_vm_translator.cli import main

sys.exit(main())
