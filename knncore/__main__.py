import sys

from knncore.cli.main import main

sys.exit(main())
