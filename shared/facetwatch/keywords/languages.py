"""Which posts are in English. The judges know no other language, so only these are learned from."""

from functools import cache

import numpy as np

from facetwatch.arrays import Bools, distinct
from facetwatch.keywords.lookup import KeyIndex
from facetwatch.text import Kind, Tokens, tokenize

# Little words of Spanish, Portuguese, French, Italian, German, Dutch, the Nordic languages, Polish, Turkish,
# Indonesian, Tagalog and romanised Hindi. None has the stem of a common English word.
_FOREIGN_WORDS = """
de del el la las los en que con por para una un es se su sus lo al pero muy como mas este esta esto tu ya hay tiene
nuevo cuando porque todo tengo nada desde sobre ser da das dos em um uma nao meu minha muito mais eu ele ela isso voce
foi tem pra essa esse seu sua le les des du et est pas je il elle nous vous sur avec dans qui mon ce cette sont aux
tres di che non della delle gli sono anche questo nel alla mio der und ist nicht ich ein eine einen mit auf den dem
von zu im auch sich wie aber noch bei nach wird kein mein sehr het een niet van voor ik mijn naar maar dat ook nog
zijn wel och att det som jag inte med har ikke og jeg nie jest sie na jak czy ale bir ve bu ile icin cok ama daha yang
dan ini itu untuk dengan tidak saya aku ada bisa dari sudah juga tapi harga ang ng mga ako ko lang naman hai hain nahi
ka ki ke ko mein aur bhi kya bahut
"""
_ENGLISH_ELSEWHERE = "a no me so in an am was do as is on my to or he has her at"  # Words of other languages too.


def in_english(tokens: Tokens) -> Bools:
    """False for a post with more signs of another language than of English. Two signs, or half its words, are needed.

    >>> in_english(tokenize(["The café wifi is down", "La pantalla no funciona con el cable", "電池が切れた", "Wifi!"]))
    array([ True, False, False,  True])
    """
    foreign_words, shared_words = _little_words()
    foreign = (foreign_words.places(tokens.key) >= 0) | ((tokens.kind == Kind.CONTENT) & ~in_ascii(tokens))
    english = (tokens.kind == Kind.STOP) & (shared_words.places(tokens.key) < 0)
    against, favour, words = (
        np.bincount(tokens.post, signs, tokens.posts) for signs in (foreign, english, tokens.is_word)
    )
    return (against <= favour) | (against < np.minimum(2, words / 2))


def in_ascii(tokens: Tokens) -> Bools:
    """Whether each token is spelt with English letters."""
    forms = distinct(tokens.form.astype(np.uint64)).astype(np.int64)
    plain = np.zeros(len(tokens.forms), bool)
    plain[forms] = [tokens.forms[form].replace("’", "").isascii() for form in forms.tolist()]
    return plain[tokens.form]


@cache
def _little_words() -> tuple[KeyIndex, KeyIndex]:
    letters = " ".join("bcdefghjklmnopqrstvwxyz")
    return KeyIndex(tokenize([_FOREIGN_WORDS]).key), KeyIndex(tokenize([_ENGLISH_ELSEWHERE, letters]).key)
