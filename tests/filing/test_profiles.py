from collections import Counter
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from mailwren.filing import profile, profiles
from mailwren.filing.profiles import Block, Key, hashed, stems
from mailwren.mail.message import Address, Message
from mailwren.mail.tokens import words

TEXTS = st.lists(
    st.sampled_from(["tax", "Taxi", "größe", "größere", "发票号", "😀", " ", "\n", ", "]), max_size=150
).map("".join)
MAIL = st.builds(Message, st.binary(), subject=TEXTS.map(lambda text: text[:200]), text=TEXTS, message_id=st.text())


def counted(found, block):
    pairs = zip(found.terms.tolist(), found.counts.tolist(), strict=True)
    return Counter({term & 0xFFFFFFFF: count for term, count in pairs if term >> 32 == block})


def plain(found):
    return found.terms.tolist(), found.counts.tolist(), found.keys, found.message_id, found.length


@settings(derandomize=True, deadline=None, max_examples=25)
@given(MAIL)
def test_blocks_hold_the_words_their_pairs_and_their_stems(message):
    found, title, body = profile(message), words(message.subject), words(message.text)
    assert counted(found, Block.TEXT) == Counter(hashed(title + body).tolist())
    assert counted(found, Block.STEMS) == Counter(hashed(stems(title * 2 + body[:60])).tolist())
    assert len(counted(found, Block.SUBJECT)) == len({*title, *pairwise(title)})
    assert len(counted(found, Block.OPENING)) == len({*body[:60], *pairwise(body[:60])})
    assert found.length == len(body)


@settings(derandomize=True, deadline=None, max_examples=10)
@given(st.lists(MAIL, min_size=2, max_size=5))
def test_a_profile_does_not_depend_on_its_neighbours(mail):
    assert list(map(plain, profiles(mail * 21))) == [plain(profile(one)) for one in mail] * 21


def test_keys_tell_kinds_apart_and_lead_from_a_reply_to_its_parent():
    parent = profile(Message(b"1", sender=Address("a@x.org"), to=(Address("a@x.org"),), message_id="one@x"))
    reply = profile(Message(b"2", message_id="two@x", references=("zero@x", "one@x")))
    assert len({parent.keys[key] for key in (Key.SENDER, Key.RECIPIENTS, Key.CIRCLE, Key.PATTERN)}) == 4
    assert parent.keys[Key.LIST] == reply.keys[Key.SENDER] == 0
    assert (len(reply.parents), reply.parents[0], parent.parents) == (2, parent.message_id, ())
