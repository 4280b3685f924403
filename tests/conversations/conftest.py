from importlib.util import find_spec

# These calls need a real bot, and Rasa runs on Python 3.10 only.
collect_ignore_glob = [] if find_spec("rasa") else ["*"]
