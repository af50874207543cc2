"""A store whose every figure is known: 30 hours about the Pipit, and a wave about its battery in the last one."""

from facetwatch.analysis import Analysis
from facetwatch.config import Product, Settings
from facetwatch.documents import read_documents
from facetwatch.engine.faceting import facet_models
from facetwatch.keywords import first_model
from facetwatch.minutes import HOUR, MINUTE_MS, now_ms, to_time
from facetwatch.records import Example, FieldLift, Incident, Indicator, KeywordChange, Quote
from facetwatch.store import Store
from facetwatch.store.findings import Checkpoint
from tests.feeds import START, count, in_order, post, wave

END = 30 * HOUR
MARKUP = '</script><!--<img src=x onerror="document.title=1"><b id=planted>{data}'
FORMULAS = ["=1+1 wifi", "+2 wifi", "-3 wifi", "@SUM(1) wifi", 'wifi, "slow";=4+4']
LONG_ID = "1234567890123456789"

PIPIT = Product(name="Pipit", pin=("battery", "screen", "wifi", "face unlock"))
ODD = Product(name='A/B <i>"#1"? 100%', match=("oddity",), pin=("hinge",))
SETTINGS = Settings(products=(PIPIT, ODD))

POSTS = in_order(
    wave(0, END, "Pipit", 0.5),
    wave(0, END, "Pipit has a great screen", 0.1),
    wave(0, END - HOUR, "Pipit battery is great", 1 / 30),
    wave(END - HOUR, END, "Pipit battery died after the update, awful", 1, firmware="3.2"),
    [post(END - 90 - n, f"{text} Pipit") for n, text in enumerate(FORMULAS)],
    [post(END - 80, f"😀 Pipit WiFi and face unlock {MARKUP}", id=LONG_ID, firmware=MARKUP, url="javascript:void(0)")],
    [post(END - 70, "The oddity has a hinge")],
)

INCIDENT = Incident(
    id="b4tt3ry",
    product=PIPIT.name,
    feature="battery",
    terms=["battery", "died", MARKUP],
    kind="burst",
    severity="critical",
    started_at=to_time(START + END - HOUR),
    detected_at=to_time(START + END - 50),
    updated_at=to_time(START + END),
    resolved_at=None,
    observed=60,
    expected=4.8,
    usual_share=0.05,
    authors=60,
    complaint_share=1.0,
    facets=[Indicator(term="update", weight=1, posts=60, sentences=[Quote("1", f"The update {MARKUP}")])],
    examples=[Example(id="1", text=f"My battery {MARKUP}", created_at=None, link="javascript:void(0)")],
    over_represented=[FieldLift(field="firmware", value=MARKUP, share=1, usual_share=0.2)],
)
CHANGE = KeywordChange(term="wifi", change="added", reason="It was pinned.", at=to_time(START + HOUR))


def staged(posts=POSTS, incidents=(INCIDENT,), settings=SETTINGS, store=None):
    """As the taggers and the analyst would leave it."""
    store = store or Store.in_memory()
    if posts:
        count(store, posts, settings)
    with store.keys.atomically({}) as step:
        for product in settings.products:
            findings, own = store.findings(product.name), [each for each in incidents if each.product == product.name]
            model = first_model(product, read_documents(product), settings.learning)
            findings.save_model(step, model, [CHANGE])
            findings.save_incidents(step, own)
            findings.save_facets(step, facet_models(product, store.window(product.name), 5000, model.keywords, [], []))
            findings.save_checkpoint(step, Checkpoint(learned_at=START + END, learned_ms=now_ms()))
        store.save_clock(step, (START + END) * MINUTE_MS)
    return Analysis(settings, store)
