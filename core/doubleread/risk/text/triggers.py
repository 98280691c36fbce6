"""The words that change what a mention means. We wrote them from general clinical usage.

Phrases are parted by commas, and "a|b c" stands for "a c" and "b c".
"""

from itertools import product


def phrases(listed: str) -> frozenset[tuple[str, ...]]:
    return frozenset(
        phrase
        for entry in listed.split(",")
        if entry.strip()
        for phrase in product(*(word.split("|") for word in entry.split()))
    )


def words(listed: str) -> frozenset[str]:
    return frozenset(word for (word,) in phrases(listed))


_BE = "is|was|are|were|been|remained|remains"
_NOT = "not|doesn't|didn't|don't|hasn't|hadn't|haven't"
_FIND = (
    "have|had|show|shown|reveal|revealed|demonstrate|identify|detect|find|see|report|reported"
    "|experience|experienced|notice|noticed|note|endorse|develop|developed|exhibit|complain|suggest"
    "|indicate|recall|describe|disclose|present|appreciate|confirm"
)
_FOUND = (
    "seen|found|noted|present|identified|detected|observed|appreciated|demonstrated|visualized"
    "|evident|reported|elicited|palpable|palpated|visible|confirmed|heard|isolated|performed|done"
)
_BLOOD_RELATIVES = (
    "father|dad|mother|mom|mum|parent|parents|brother|brothers|sister|sisters|sibling|siblings|son"
    "|sons|daughter|daughters|children|grandfather|grandmother|grandparent|grandparents|grandma"
    "|grandpa|aunt|aunts|uncle|uncles|cousin|cousins|niece|nephew|grandson|granddaughter|relative"
    "|relatives|mgm|mgf|pgm|pgf|twin|stepfather|stepmother"
)
_OTHERS = f"{_BLOOD_RELATIVES}|wife|husband|spouse|partner|boyfriend|girlfriend|friend|roommate"
OTHER_PEOPLE = frozenset(_OTHERS.split("|"))
# A pronoun that cannot be the relative turns the sentence back to the patient.
NOT_THIS_PERSON = {
    **dict.fromkeys(("mother", "mom", "sister", "daughter", "wife", "aunt", "grandmother"), "he"),
    **dict.fromkeys(("father", "dad", "brother", "son", "husband", "uncle", "grandfather"), "she"),
}
FAMILY_WORDS = OTHER_PEOPLE | {"family", "familial", "maternal", "paternal", "fh", "fhx"}

# These hold for what follows them, up to a terminator or the end of the sentence.
FORWARD = {
    "negated": phrases(f"""
        no, without, w/o, never, neither, nor, deny|denies|denied|denying, ( - ), nil,
        negative|neg for, {_BE} negative|neg for, unremarkable for, {_BE} unremarkable for,
        free of|from, absence|lack of, absent of, {_NOT} {_FIND}, not been diagnosed|having,
        not known to, not associated|accompanied with|by, not consistent|compatible with,
        not suggestive|indicative of, not significant for, fail|fails|failed to {_FIND},
        ruled out for, {_BE} ruled out for, rules out, resolution|disappearance of,
        rather than, instead of, cannot|can't {_FIND}, unable to detect|identify|find,
        not think|believe|feel|suspect
    """),
    "historical": phrases("""
        history, hx, h/o, pmh|pmhx, s/p, status post, status - post, previous, previously, prior,
        former, formerly, remote, old, past medical|surgical, in the past, used to, childhood
    """),
    "hypothetical": phrases("""
        if, unless, in case, in the event, should he|she|you|they|there|the|any, return for|with,
        call for|with, watch|monitor|monitoring|look for, watch out for, as needed, prn,
        call also|us|back for,
        p . r . n, risk|risks of|for, chance|chances|likelihood of,
        prevent|preventing|prevention, to avoid, prophylaxis for|against, screen|screening for,
        screened for, can|could|may|might cause|lead|develop|result, warning signs,
        precautions for, risks include|including|included, seek, come back for
    """),
    "uncertain": phrases("""
        possible, possibly, possibility of, questionable, question of, ?, query, suspect|suspected,
        suspicion|suspicious of|for, concern|concerning|worrisome for, concerned about|for,
        rule|ruling out, r/o, to exclude, evaluate|evaluation|evaluated|assess|check|test for,
        tested|testing|workup|checked for, work up for, work - up for, differential, ddx, whether,
        may|might|could have|be|represent, worried about, cannot|can't exclude, doubt,
        thought|feared he|she|it was, thought|feared he|she had, thought|feared that
    """),
    "other": phrases(f"""
        {_OTHERS}, {_OTHERS.replace("|", "'s|")}'s, family history|hx|h/o|member|members, fh|fhx,
        fam hx, family medical history, familial history
    """),
}
# These hold only for the next few words: "not tolerating food because of chest pain".
SHORT = {
    "negated": phrases(f"{_NOT}, isn't|wasn't|aren't|weren't, negative, absent, non, cannot"),
    "hypothetical": phrases("risk factor|factors for"),  # those that are then listed are real
}

# These hold for what stands just before them.
BACKWARD = {
    "negated": phrases(f"""
        {_BE} negative|neg|absent|denied|excluded|unlikely, {_BE} all|also|both negative|absent,
        {_BE} ruled out, ruled out, {_BE} not {_FOUND}, not been {_FOUND}, not be {_FOUND},
        not|never been diagnosed, never {_FOUND}|diagnosed, not diagnosed,
        not {_FOUND}, negative, neg, absent, unlikely, - free, free, resolved, {_BE} resolved,
        has|had|have resolved|disappeared|subsided, disappeared, ( - )
    """),
    "historical": phrases("years|year|yrs|months ago|earlier|previously, in the past, as a child"),
    "hypothetical": phrases("risk, prevention, prophylaxis, screening, screen, precautions"),
    "uncertain": phrases(f"""
        ?, {_BE} suspected|possible|considered|questioned, not|cannot be excluded,
        not|cannot be ruled out, not been ruled out, not ruled out, not excluded, workup,
        vs|versus, may|might|could be required|needed|necessary|present
    """),
    "other": phrases(f"""
        in {_OTHERS}, in his|her|the|a|both|two|their|patient's {_OTHERS}|family,
        in his|her|the|a maternal|paternal|older|younger {_OTHERS}, ( {_OTHERS},
        in maternal|paternal {_OTHERS}, on his|her mother's|father's side, runs|run in
    """),
}

# These look like triggers but are none.
FALSE_TRIGGERS = phrases("""
    not only|just|necessarily|sure|certain|clear, no change|changes|increase|decrease|improvement,
    no significant|interval change|changes, no significant interval change, no relief|doubt,
    without change|changes|improvement|relief|difficulty|incident, whether or not, or not,
    not well|adequately|yet|fully, not been well, not controlled|improved|changed|relieved,
    not at goal|target, gram negative, gram - negative, false negative, history of present illness,
    history of the present illness, history and physical, social history, history taking, prior to,
    day|days|week|weeks|hour|hours|month|months history, year|years old, year|years - old,
    month|months|day|week - old, free air|fluid|water|text|wall, cardiac risk factors,
    secondary prevention, mother|father of one|two|three|four|five|1|2|3|4|5
""")

_NEW_CLAUSE = """
    but, however, although, though, yet, except, whereas, nevertheless, aside|apart from, ;,
    other than, besides, otherwise
"""
_NEW_SUBJECT = "he, she, we, they, patient, pt"
_PRESENT = "presents|presented|presenting, complains|complaining|c/o, now, today, currently, comes"
TERMINATORS = {
    "negated": phrases(f"""
        {_NEW_CLAUSE}, {_NEW_SUBJECT}, which, who, because, since, so, therefore, while, despite,
        until, when, after, due|secondary|related|attributable to, given, in the setting of,
        cause|causes|source|etiology|reason|explanation of|for, positive for, ( + ), +, still,
        reports|endorses|admits|complains|presents|presented|continues|takes|remains|showed|revealed,
        and has|had|is|was|were|the|a|an|his|her|there, does have|report|endorse, only, distress,
        side effects, complications|allergies, problems|issues|trouble|difficulty with,
        with a history, with known|history|h/o|hx, consistent with, control of
    """),
    "historical": phrases(f"""
        {_NEW_CLAUSE}, {_PRESENT}, who, admitted, new, recent|recently, current, reports|states,
        was found|noted|brought|referred|transferred, is here, returns, developed, with complaints
    """),
    "hypothetical": phrases(f"""
        {_NEW_CLAUSE}, because, since, given, due|secondary to, who, in the setting|light of,
        with a history, with known|history|h/o, continue, then
    """),
    "uncertain": phrases(f"""
        {_NEW_CLAUSE}, because, since, given, due|secondary|related to, who, which, in, with, from,
        showed|revealed|shows, history of, h/o, and, on, known, (, by
    """),
    "other": phrases(f"""
        {_NEW_CLAUSE.replace(";,", "")}, patient, pt, personal, himself|herself, own, {_PRESENT},
        and he|she has|is|takes|was|smokes, we, i
    """),
}
# A relative who came along or gave the history is not the one who is ill.
BEFORE_A_COMPANION = frozenset({"with", "by", "per", "to", "from", "for"})
AFTER_AN_INFORMANT = words("""
    reports|reported|states|stated|says|said|notes|noted|noticed|thinks|believes|feels|denies,
    brought|brings|called|found|helps|manages|gives|gave|confirms|mentions|accompanies|tells
""")

# Single words for features F5, F6 and F17.
NEGATION_WORDS = words(f"""
    {_NOT}, no|never|none|nor|neither|without|w/o|cannot|can't|isn't|wasn't|won't|unable|nil,
    deny|denies|denied|negative|absent|absence|lack|lacks|free|exclude|excluded|fail|failed,
    prevent|refuse|refused|refuses|declined|declines|avoid|stop|stopped|quit|unlikely
""")
MODALITY_WORDS = words("""
    may|might|could|would|should|will|can|if|whether|possible|possibly|probable|probably|likely,
    perhaps|potential|potentially|suspect|suspected|suggest|suggests|consider|considered|?,
    question|questionable|unknown|unclear|uncertain|attempt|try|plan|planned|recommend|risk,
    appears|seems|presumed|concern|evaluate|rule|r/o|think|hope|intend
""")
TARGET_WORDS = words("""
    goal|goals|target|targets|targeting|aim|aims|aiming|shoot|shooting|ideal|ideally|optimal,
    desired|desirable|keep|maintain|achieve|reach|want|objective|prefer|strive
""")
