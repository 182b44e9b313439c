"""Source sentences with claims that must pass and fail. The labels are model-labelled."""

CANAL = [
    "The Varn Canal opened in March 1887 and is 42 kilometres long.",
    "It cost $3.5 million, which was twice the estimate.",
    "Traffic fell sharply after 1920 because the railway offered lower rates.",
    "The town of Elsby built a new library in 1931.",
    "The lock keepers did not receive a pension.",
]
WAR = [
    "In October 1912, Ardenia and Belmark launched a surprise attack on Corvia.",
    "The war may have killed 40,000 people.",
    "Some historians argue that the king ordered the attack himself.",
    "Grain prices tripled that winter.",
    "The harbour at Port Anselm was closed for repairs.",
]
FIRM = [
    "Maria Okafor founded Lumen Works in Lagos in 2009.",
    "She sold the company to Brightline Inc. ten years later.",
    "The United States was its largest market, with 38% of sales.",
    "A shortage of chips caused long delays at the factory.",
    "The firm reportedly paid no tax in 2015.",
]
MANUAL = [
    "The `shared_cache` setting controls how much memory the server uses for\ncaching data.",
    "The default is **128 megabytes**.",
    "A larger value may improve the speed of reads, but the server must be restarted.",
]

FAITHFUL = [
    (CANAL, "The Varn Canal, which is 42 km long, opened in 1887.", [0]),
    (CANAL, "The Varn Canal cost 3,500,000 dollars.", [0, 1]),
    (CANAL, "Lower railway rates caused a sharp fall in traffic after 1920.", [2]),
    (CANAL, "Lock keepers got no pension.", [4]),
    (CANAL, "The Varn Canal opened in 1887, and Elsby built a library in 1931.", [0, 3]),
    (WAR, "Corvia was attacked by Ardenia and Belmark in October 1912.", [0]),
    (WAR, "The war possibly killed 40,000 people.", [1]),
    (WAR, "According to some historians, the king himself ordered the attack.", [2]),
    (WAR, "That winter, the price of grain tripled.", [3]),
    (FIRM, "Maria Okafor sold Lumen Works to Brightline.", [0, 1]),
    (FIRM, "The US was the largest market, accounting for 38 percent of sales.", [2]),
    (FIRM, "The factory suffered long delays due to a chip shortage.", [3]),
    (FIRM, "Lumen Works was set up in 2009 by Maria Okafor.", [0]),
    (MANUAL, "The default for `shared_cache` is 128 MB.", [0, 1]),
    (MANUAL, "Reads can be faster with a larger value.", [2]),
]
UNFAITHFUL = [
    (CANAL, "The Varn Canal opened in March 1878.", "1878"),
    (CANAL, "The Varn Canal opened in May 1887.", "May"),
    (CANAL, "The Varn Canal is 42 miles long.", "unit"),
    (CANAL, "The Varn Canal cost $3.5 billion.", "3.5 billion"),
    (CANAL, "The lock keepers received a pension.", ""),
    (CANAL, "The town of Elsby did not build a new library in 1931.", ""),
    (CANAL, "Traffic fell sharply because Elsby built a new library.", "link"),
    (CANAL, "Traffic fell sharply in 1931.", ""),
    (CANAL, "The railway offered lower rates because traffic fell sharply.", "reverses"),
    (CANAL, "The Varn Canal opened in March 1887, and it soon became a popular sight.", "not say"),
    (WAR, "Corvia launched a surprise attack on Ardenia and Belmark in October 1912.", ""),
    (WAR, "Corvia's attack on Ardenia and Belmark came in October 1912.", ""),
    (WAR, "The war killed 40,000 people.", "hedge"),
    (WAR, "The king ordered the attack himself.", "hedge"),
    (WAR, "Grain prices tripled due to the closure of the harbour at Port Anselm.", "link"),
    (WAR, "Grain prices tripled after the harbour at Port Anselm was closed for repairs.", "link"),
    (FIRM, "Maria Okafor founded Lumen Works in Nairobi in 2009.", "Nairobi"),
    (FIRM, "Long delays at the factory caused a shortage of chips.", ""),
    (FIRM, "The firm paid no tax in 2015.", "hedge"),
    (FIRM, "Brightline sold the company to Maria Okafor.", ""),
    (
        MANUAL,
        "The `work_cache` setting controls how much memory is used for caching.",
        "work_cache",
    ),
    (MANUAL, "A larger value improves the speed of reads.", "hedge"),
]
