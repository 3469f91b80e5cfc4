"""The isolated run: checks run in the trusted process, and reach student code by messages."""
