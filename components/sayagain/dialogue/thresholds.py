"""Every number that decides what a turn is about and which move is made."""

# A guess is worth a question if the bot would otherwise fail. Where it might not, or where a
# wrong guess costs a turn more than its failure would, the guess has to be likely.
WORTH_ASKING, LIKELY = 0.15, 0.4
# The caller's own correction is put in without a question.
SURE = 0.55
# A value that the caller refused and then gave again is as likely right as wrong.
INSISTED = 0.5
# Two values that differ in one symbol are asked about together if they share this much.
CLOSE_PAIR = 0.7

# After two escalations the bot's own handling takes over: a third would trap the caller in a loop.
MAX_ESCALATIONS = 2
# How many turns in a row may be kept from the bot.
MAX_WITHHELD = 5
# How often one question is put: to a caller who does not answer it, and to one who asks for it.
MAX_ASKED, MAX_ASKED_ON_REQUEST = 2, 3

# A caller may go back to a value for this many turns after its read-back.
RECENT_TURNS = 2
# A turn's fit to a slot is its likeness to the value there, from 0 to 1, plus one of these: it
# names a known value of the slot, it edits the value, or it has the form of the slot's kind.
FIT_NAMED, FIT_EDIT, FIT_KIND = 2.0, 1.5, 1.0
# By how much one slot must fit better than the next.
CLEAR_LEAD = 0.1
