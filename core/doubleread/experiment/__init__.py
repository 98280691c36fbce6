"""The λ experiment: what it costs to train on another coder's labels. See docs/experiments.md.

study    the documents, split for training and testing, with their features and tags
trials   the training sets that the settings ask for
plan     the distinct models among them, gathered into tasks
tasks    training and scoring one task's models, on whichever worker
curves, significance, verdict   what the counts say
"""
