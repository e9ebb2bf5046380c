import sys

from n2t_jack_os.cli import main

sys.exit(main())
