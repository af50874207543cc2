"""English words that hold a sentence together and name nothing. They are tokens, but never terms."""

_WORDS = """
a an the this that these those some any each every either neither no none all both another other others such same
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers herself
it its itself they them their theirs themselves one ones someone somebody something anyone anybody anything everyone
everybody everything nobody nothing who whom whose which what whatever whoever when whenever where wherever why how
am is are was were be been being have has had having do does did doing done will would shall should can could may might
must cannot not nor get gets got getting gotten let lets
isnt arent wasnt werent hasnt havent hadnt dont doesnt didnt wont wouldnt shouldnt cant couldnt aint
im ive youre youve youll youd hes shes weve theyre theyve theyll thats theres heres whats itll yall
and or but if because as so than then though although while whether unless until till since yet however therefore thus
of in on at by for from to with without within into onto out up off over under about above below across after against
along among around before behind beside besides between beyond during except near per through throughout toward towards
upon via vs here there now again ever never always often also too very just only even still already quite rather really
else more most much many few less least lot lots enough almost maybe perhaps instead anyway anymore etc
yes yeah ok okay oh please pls plz rt cc u ur bc cuz gonna wanna gotta
"""

STOP_WORDS = frozenset(_WORDS.split())
