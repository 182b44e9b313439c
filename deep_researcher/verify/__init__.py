"""Does a source say what a sentence says?"""
