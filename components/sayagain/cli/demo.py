"""`sayagain demo`"""


def demo() -> None:
    """Train the example bot and play misheard calls through real Rasa, with and without repair."""
    from sayagain.rasa import require_rasa

    require_rasa("demo")
    from sayagain.testing.demo import play_demo

    play_demo()
