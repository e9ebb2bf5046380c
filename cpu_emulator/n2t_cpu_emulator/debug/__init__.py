"""--debug, --trace, --profile and --against. An ordinary run imports none of this."""
