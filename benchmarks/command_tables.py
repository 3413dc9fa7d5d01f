"""The command lines that `interfaces.py` times. Each entry is a series of steps, separated by semicolons."""

READING = """--help; completion bash; sync; status; doctor; sources; me; folders; inbox; inbox --by-date; why {id};
    file; classify --dry-run < {letter}; digest --peek; log; search {words}; search {words} type:request; saved;
    show {id}; thread {id}; summary {id}; summary {words} --search; related {id}; discussions {words}; experts {words};
    person {sender}; profile {sender}; spam; spam why {id}; spam rescue; facets; todo; subscriptions; teach;
    priority show {id}; priority people; priority network; snooze; organize; topics upkeep; topics terms; rules;
    rules path; rules check; rules test; rules learn; auto status; notify status; service status; records;
    records list invoice; records questions; extract {id}; templates; reply {id}; forms; attachments {id}"""

MOVING = (
    "move {arrived} {folder}; undo",
    "move {arrived} {folder} --thread; confirm; undo",
    "file --apply --min-probability 0.5; log {run}; undo {run}",
    "spam --apply; undo {run}; spam rescue --apply; undo {run}",
    "topics upkeep --refresh; topics show {finding}; topics accept {finding}; undo {run}; topics upkeep --refresh;"
    " topics dismiss {finding}",
)
CHANGING = (
    "classify < {letter}",
    "watch --once",
    "auto on --no-digest; auto set {folder} after-reading; auto status; auto off; digest",
    "notify on --command true; notify test; notify off",
    "folders set {folder} --manual-only; folders set {folder} --normal",
    "teach folder {arrived} {folder}; teach folder {arrived} --forget",
    "spam mark {arrived} --good",
    "rules add {rule}; rules test; rules export --sieve; rules edit; rules remove {line}; rules import {sieve}",
    "todo start 30d; todo add {meeting} can we meet; todo done {todo}; todo reopen {todo}; todo dismiss {todo}",
    "priority set {arrived} high; priority reset {arrived}; priority always {sender}; priority never {sender};"
    " priority unmark {sender}",
    "snooze {arrived} tomorrow; snooze {arrived} --cancel",
    "search {words} --save mine; saved --forget mine",
    "facets add project garden; label {id} project garden; facets remove project --yes",
    "records add project name=Pergola; records list invoice; records show {invoice}; records link {invoice} Pergola;"
    " records correct {invoice} buyer=Ada; records reset {invoice}; records dismiss {invoice};"
    " records dismiss {invoice} --undo; records query {query}; records export invoice --to {scratch}/invoices.csv;"
    " records tax 400d.. --to {scratch}/tax; records split {trip} {booking}; records merge {trip} {other_trip};"
    " records answer {question} no; records on-new true; records on-new --off",
    "templates add bills number --search {words}; templates next bills; templates mark bills {bill} number=RE-7730;"
    " templates pattern bills number RE-[0-9]+; templates words bills number RE-7730; templates show bills;"
    " templates table bills; templates skip bills {id}; templates unmark bills {bill}; templates edit bills;"
    " templates load {template}; templates remove bills --yes",
    "calendar add {scratch}/diary; calendar; calendar check {meeting}; calendar save {meeting} --to {scratch};"
    " contact Ingrid; calendar remove {scratch}/diary",
    "forms add thanks {form}; reply {meeting} --form thanks; forms remove thanks",
    "attachments {bill} --save {scratch}",
    "export from:{sender} --to {scratch}/sender; export in:{folder} --to {scratch}/old.mbox; add {scratch}/old.mbox;"
    " sync --account old; attach old {account}; detach old; remove old",
    "me add other@example.org; me remove other@example.org",
    "demo",
)
LONG = (
    "replay --last 1000",
    "replay",
    "replay --method svm,bayes",
    "organize --again; organize --alpha 0.3; organize --apply; undo {run}",
    "facets refresh",
    "export after:1970 --to {scratch}/all.mbox",
    "backup {scratch}/all.zip; restore {scratch}/all.zip --check; restore {scratch}/all.zip --replace; sync",
    "rebuild",
    "org sync {people} --workers 0; org status; org search {words}; org show {account}:1; org experts {words};"
    " org discussions {words}; org replay --last 1000; org fit; org forget {account}",
    "remove {account}",
)
ELSEWHERE = {
    "serve": "the pages",
    "mcp": "the tools",
    "login": "one exchange with a server, whatever the size of the store",
    "service install": "it changes the system, and reads no mail",
    "service remove": "likewise",
}
