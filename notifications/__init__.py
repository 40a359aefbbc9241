"""The inbox, and the push messages and mail that follow from it. Other apps say what to tell."""
