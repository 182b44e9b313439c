"""A small made-up corpus, and the command line run in process."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from deep_researcher.cli import main

TOPIC = "The Varnholt canal"
DOCUMENTS = {
    "history.md": """# The Varnholt canal

The Varnholt canal is a waterway of 84 kilometres that links Lake Issel to the port of Dremm. The
canal was opened to traffic in May 1887 by Queen Adela. Its chief engineer was Tomas Brandt, who
had earlier built the harbour wall at Dremm.

## Construction

Digging of the Varnholt canal started in 1879 with a workforce of 3,200 labourers. A flood in the
spring of 1882 destroyed two unfinished locks near Ostby. The repairs delayed the opening by
fourteen months and cost 90,000 crowns.
""",
    "trade.txt": """Trade on the Varnholt canal

Timber and iron ore were the main cargoes on the Varnholt canal until the 1950s. Traffic reached
its peak in 1928, when 11,400 barges passed through the locks. The railway from Issel did not take
away the timber trade, because barges remained cheaper for heavy loads.

Pleasure boats have used the Varnholt canal since commercial shipping ended in 1974. The towpath
is now a cycle route that attracts about 60,000 visitors each summer. A museum in the old toll
house at Ostby displays the original lock machinery.
""",
    "bees.md": """# Honey bees

Honey bees tell one another where flowers are by a dance on the comb. The angle of the run gives
the direction from the hive, and its length gives the distance.
""",
}


def write_corpus(folder, documents=DOCUMENTS):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in documents.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def assert_quotes_stand(record):
    assert record["sentences"]
    for sentence in record["sentences"]:
        assert sentence["citations"], sentence
        for citation in sentence["citations"]:
            assert citation["quote"] in Path(citation["source"]).read_text(encoding="utf-8")


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def command(capsys, *arguments):
    capsys.readouterr()
    with pytest.raises(SystemExit) as stopped:
        main([str(argument) for argument in arguments])
    return Outcome(stopped.value.code, *capsys.readouterr())
