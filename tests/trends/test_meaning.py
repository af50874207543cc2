"""Incidents that only the encoder can get right. The feed is generated, and each fault comes at hour 30."""

import json
from random import Random

import numpy as np
import pytest

import facetwatch
from facetwatch.keywords import Model
from facetwatch.minutes import DAY, HOUR
from tests.feeds import in_order, post
from tests.keywords.phone_feed import FEATURES, PIPIT, about, chatter

USUAL = [*chatter(1200), *(text for feature in FEATURES for text in about(feature, 60))]
SMALL_TALK = [
    "We run a small flower shop and I look after the books.",
    "A friend told us about your company at a fair two summers ago.",
    "We were away at the coast until yesterday, so I am only writing now.",
    "My sister said that I should write to you directly.",
    "I hope that this reaches the right person and that you are all well.",
    "Thank you very much for your time, and I look forward to your answer.",
    "Our whole family has been with you since the first model.",
    "You can usually reach me in the afternoons.",
]


@pytest.fixture
def incidents(tmp_path):
    def analyze(*wordings, dress=lambda text, rng: text, beside=()):
        rng = Random(0)
        usual = [(rng.uniform(0, 2 * DAY), text) for text in USUAL] + list(beside)
        fault = [(30 * HOUR + rng.uniform(0, HOUR), text) for text in wordings for _ in range(15)]
        posts = [post(at, dress(f"{text} ({n})", rng)) for n, (at, text) in enumerate(usual + fault)]
        (feed := tmp_path / "feed.jsonl").write_text("\n".join(map(json.dumps, in_order(posts))))
        return facetwatch.analyze(feed, PIPIT, tmp_path / "out").incidents()

    return analyze


def test_one_fault_in_different_words_is_one_incident_with_all_its_people(incidents):
    (incident,) = incidents("a green line has ruined the panel", "the display is faulty, with a coloured stripe")
    assert len(incident.tracked) == 2
    assert (incident.authors, incident.severity) == (30, "critical")


def test_different_faults_at_once_stay_apart(incidents):
    assert len(incidents("a green line has ruined the panel", "the alarm failed to ring")) == 2


def test_a_fault_in_the_middle_of_long_polite_letters_pages(incidents):
    def letter(text, rng):
        sentences = rng.sample(SMALL_TALK, 7)
        return " ".join([*sentences[:5], f"{text}.", *sentences[5:]])

    (incident,) = incidents("The speaker is broken", "My speaker keeps failing", "The speaker crackles", dress=letter)
    assert (incident.feature, incident.severity) == ("speaker", "critical")


def test_a_known_feature_keeps_its_own_alert_beside_another_fault(incidents):
    found = incidents("my Pipit crashes and it is unusable", *["my Pipit drains its battery and it is awful"] * 2)
    assert sorted(incident.feature.split()[-1] for incident in found) == ["battery", "crashes"]


def test_talk_that_is_half_complaint_is_no_praise_and_is_raised_once(incidents):
    assert len(incidents("my Pipit crashes since today, unusable", "my Pipit drains since today, unusable")) == 1


def test_praise_of_a_feature_does_not_hide_its_fault(incidents):
    praise = [(27 * HOUR + n, "I love the new night mode, it is beautiful") for n in range(240)]
    found = incidents("night mode has made the text invisible, it is broken", beside=praise)
    assert [incident.severity for incident in found] == ["info", "warning"]


def test_a_fault_that_the_model_never_met_pages(incidents, monkeypatch):
    monkeypatch.setattr(Model, "_complaints", lambda self, cues, _: np.zeros(len(cues.scale), bool))
    assert [incident.severity for incident in incidents("it crashes on every launch, terrible")] == ["warning"]
