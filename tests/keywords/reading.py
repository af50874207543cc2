"""Short ways to ask a model about itself."""

from facetwatch.text import find_terms, tokenize


def tag(model, *texts):
    return model.tag(find_terms(tokenize(list(texts))))


def tag_one(model, text):
    return tag(model, text).row(0, named=True)


def names(model):
    return {keyword.term for keyword in model.keywords}


def keyword(model, term):
    return next(keyword for keyword in model.keywords if keyword.term == term)
