"""The English that the task knows before any training: function words, verbs by meaning, and paraphrases."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in groups.items() for word in words.split()}


def stem(verb: str) -> str:
    """What a regular verb's forms share. It need not be a word."""
    root = re.sub(r"(?<=\w\w)(ing|ed|es|(?<!s)s)$", "", verb)
    return re.sub(r"(\w)\1$", r"\1", re.sub(r"(?<=\w\w)[eiy]$", "", root))


_IRREGULAR_PLURALS = {
    "mice": "mouse", "geese": "goose", "men": "man", "women": "woman", "children": "child", "people": "person",
    "oxen": "ox", "feet": "foot", "teeth": "tooth", "lice": "louse", "knives": "knife", "wives": "wife",
}  # fmt: skip


def noun_key(noun: str) -> str:
    """What a noun's singular and plural share. It need not be a word."""
    noun = re.sub(r"(?<=[la])ves$", "f", _IRREGULAR_PLURALS.get(noun, noun))
    noun = re.sub(r"(?<=\w\w)(?<![su])s$", "", noun)
    return re.sub(r"(?<=\w\w)ie$", "y", re.sub(r"(?<=[sxzho])e$", "", noun))


def _nouns(text: str) -> frozenset[str]:
    return frozenset(map(noun_key, text.split()))


VERBS = {
    stem(word): meaning
    for word, meaning in _table(
        {
            "go": "go goes going went gone move travel journey walk drive drove driven run ran head hurry rush return "
            "come came fly flew flown ride rode ridden cycle bike jog sprint dash race stroll wander march hike climb "
            "crawl swim swam sail step sneak snuck creep crept proceed relocate commute flee fled escape retreat "
            "skip jump drift limp stumble tiptoe trek venture roll amble scurry hasten stride strode trudge teleport",
            "enter": "enter reach visit",
            "stay": "arrive stay remain wait sit sat stand stood sleep slept work hide hid rest locate land lie",
            "get": "get got gotten take took taken grab pick fetch collect lift seize snatch obtain acquire retrieve "
            "buy bought steal stole stolen find found catch caught gather borrow pocket scoop purchase",
            "receive": "receive",
            "drop": "drop discard put place set lose lost release abandon ditch dump toss throw threw thrown laid "
            "deposit store stash",
            "leave": "leave left",
            "exit": "exit depart",
            "give": "give gave given hand pass lend lent sell sold send sent deliver donate",
            "carry": "carry hold held",
            "bring": "bring brought",
            "fit": "fit",
            "attend": "talk speak spoke listen look wave smile laugh point say said think thought shout reply sing "
            "want need plan hope like love use clean check open see saw seen read inspect wash fix repair watch",
        }
    ).items()
}

AUXILIARIES = _table(
    {
        "be": "is are was were am be been being",
        "have": "has have had",
        "do": "do does did",
        "will": "will shall would can should",
        "may": "may might could must",
    }
)

DETERMINERS = _words("the a an his her their its my our your some another this")

# These end a name wherever they stand.
FUNCTION_WORDS = {
    **{
        word: word
        for word in _words(
            "to into from of with for by through via before after because while during until than and or either if "
            "above below behind near beside between up down off out away where what who why how when which whose many "
            "not i you he she it we they him them me us that"
        )
    },
    **_table(
        {
            "into": "onto",
            "in": "in inside at on within",
            "above": "over",
            "below": "under beneath underneath",
            "not": "never",
            "who": "whom",
        }
    ),
}

# These relate two things when `of` or `than` follows, and are part of a name otherwise: "the north tower".
RELATIONS = _table(
    {
        **{word: word for word in _words("north south east west left right")},
        "afraid": "afraid scared frightened terrified fearful",
        "bigger": "bigger larger",
        "smaller": "smaller tinier",
    }
)

# What a question asks for, after `what`, `which` or `many`.
ASKED = _table({"color": "color colour", "place": "place room", "thing": "object objects thing things item items"})

# The only sensible answers to a question with this word in it, beside those that training added.
ANSWERS = {
    "color": _nouns(
        "red orange yellow green blue purple violet indigo pink brown black white gray grey gold golden silver beige "
        "tan cream ivory teal turquoise cyan magenta maroon crimson scarlet navy olive lime amber bronze lavender "
        "lilac coral aqua azure mauve ochre khaki ginger emerald ruby peach"
    ),
    "why": _nouns(
        "hungry thirsty tired bored sleepy exhausted weary starving famished parched cold hot sick ill hurt injured "
        "dirty wet lonely sad angry curious restless late lost worried scared anxious stressed"
    ),
}

FILLERS = _words(
    "there here back then afterwards afterward later now currently again also just finally first next soon still "
    "already quickly slowly quietly carefully suddenly eventually immediately subsequently meanwhile straight together "
    "please very really exactly much too today"
)
FILLER_PHRASES = re.compile(
    r"\b((after|following) (that|this)(?=,|$| [a-z]+ [a-z]+)|after a while|later on|right now|at (the moment|present)"
    r"|any ?more|any longer|all the way|in the end|once more)\b"
)

# Read literally, these would name a place or a thing.
IDIOMS = re.compile(
    r"\b(in (a hurry|love|trouble|charge|pain|a \w+ mood)|to sleep|on (time|fire|duty|holiday|the phone)"
    r"|an? (break|nap|shower|bath|look|walk|photo|seat|rest|breath|idea))$",
    re.IGNORECASE,
)
ADVERB = re.compile(r"[a-z]+(?<!fam)(?<!mb)(?<![pf])(?<![eou]l)ly|[a-z]+fully")
QUANTITIES = _words("two three four five six seven eight nine ten several few both")

# In order of time. A fact's `when` counts from 1 in this list, and is 0 when it names no time.
TIMES = (
    "yesterday(?: morning| afternoon| evening)?|last night",
    "(?:this|in the) morning",
    "(?:this|in the) afternoon|at noon",
    "(?:this|in the) evening|tonight",
)

_TAIL = r"(?: (?:to|from|with|for|by|in|through|via|after|because|while|near|beside|behind)\b.*)?"
_PARTICLE = r"(?: (?:up|down|off|out|away|above))*"
_N = r"(\d)"

# Sentences that say the same, and the one form that each is read as. Digits stand for names; `;` parts facts.
PARAPHRASES = [
    (re.compile(pattern.replace("#", _N).replace("~", _PARTICLE).replace("…", _TAIL)), form)
    for pattern, form in {
        "# go~ to # with #": r"\1 at \2;\3 at \2",
        "# go~ to # and to #": r"\1 at \2;\1 at \3",
        "# go #~ (?:to|into) #…": r"\1 at \3;\2 at \3",
        "be a # in #": r"\1 at \2",
        "# (?:go|get)~(?: (?:from|of|through) \\d)? (?:to|in|into) #…": r"\1 at \2",
        "# (?:go|enter) #…": r"\1 at \2",
        "# (?:be|stay)~ in #…": r"\1 at \2",
        "# (?:leave|exit)(?: \\d)? for #…": r"\1 at \2",
        "# (?:be not in|exit|exit from|go out of) #": r"\1 not at \2",
        "# be (?:either in|in either|in) # or(?: in)? #": r"\1 at \2 or \3",
        "# (?:get|carry|bring)~ #~ (?:to|into) #…": r"\1 get \2;\1 at \3",
        "# (?:get|receive|carry|have)~ (?:a )?# and #": r"\1 get \2;\1 get \3",
        "# (?:get|carry|have)~ # # and #": r"\1 get \2;\1 get \3;\1 get \4",
        "# (?:get|receive)~ #~ (?:from|of) #": r"\3 drop \2;\1 get \2",
        "# (?:get|receive)~ #~ in #": r"\1 at \3;\1 get \2",
        "# (?:get|receive|carry|have)~ #~…": r"\1 get \2",
        "# (?:give|drop)~ #~ to #…": r"\1 give \2 to \3",
        "# (?:drop|leave)~ #~ (?:in|into) #…": r"\1 drop \2;\2 at \3",
        "# (?:drop|leave)~ # and #~": r"\1 drop \2;\1 drop \3",
        "# (?:drop|leave)~ #~": r"\1 drop \2",
        "# give # #": r"\1 give \3 to \2",
        "# (?:be|stay)(?: to| in)? (north|east|left|afraid) of #": r"\1 \2 of \3",
        "# (?:be|stay)(?: to)? south of #": r"\2 north of \1",
        "# (?:be|stay)(?: to)? west of #": r"\2 east of \1",
        "# be(?: to| in)? right of #": r"\2 left of \1",
        "# be above #": r"\1 above \2",
        "# be below #": r"\2 above \1",
        "# be bigger than #": r"\1 bigger than \2",
        "# (?:be smaller than|fit in|fit into) #": r"\2 bigger than \1",
        "(?:where|(?:in )?(?:what|which) place) (?:be|do) #(?: go| stay)?(?: to| in)?": r"where be \1",
        "where (?:be|do) #(?: go| stay)? before(?: go to)? #": r"where be \1 before \2",
        "(?:be|do) #(?: stay)? in #": r"be \1 at \2",
        "what(?: thing)? (?:be|do) # (?:carry|have)": r"what do \1 carry",
        "how many(?: thing)? (?:be|do) # (?:carry|have)": r"how many do \1 carry",
        "who (?:have|carry|be carry) #": r"who carry \1",
        "(?:be|do) # (?:carry|have) #": r"do \1 carry \2",
        "what do # (get|drop)~": r"what do \1 \2",
        "who (get|drop)~ #~": r"who \1 \2",
        "who (?:go~ (?:to|into)|enter) #": r"who go to \1",
        "what do # give #": r"what do \1 give to \2",
        "to who do # give #": r"who do \1 give \2 to",
        "who give # #": r"who give \2 to \1",
        "(?:what|which)(?: place)? (?:be|stay)(?: to)? (north|east) of #": r"what be \1 of \2",
        "(?:what|which)(?: place)? (?:be|stay)(?: to)? south of #": r"what be \1 north of",
        "(?:what|which)(?: place)? (?:be|stay)(?: to)? west of #": r"what be \1 east of",
        "what be # south of": r"what be north of \1",
        "what be # west of": r"what be east of \1",
        "who be # afraid of": r"what be \1 afraid of",
        "be #(?: to| in)? left of #": r"be \1 left of \2",
        "be #(?: to| in)? right of #": r"be \2 left of \1",
        "be # below #": r"be \2 above \1",
        "(?:be # smaller than|(?:do|will) # fit (?:in|into)) #": r"be \3 bigger than \1\2",
        "how (?:do|will|to)(?: you| i| we)? (?:go|get) from # to #": r"how go from \1 to \2",
        "how (?:do|will|to)(?: you| i| we)? (?:go|get) to # from #": r"how go from \2 to \1",
        "(?:what|which) color be #|what be color of #": r"what color be \1\2",
        "why do # get~ #~": r"why do \1 get \2",
    }.items()
]
