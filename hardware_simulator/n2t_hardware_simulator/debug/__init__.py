"""--debug for chips. An ordinary run imports none of this."""
