"""The tuned constants of topic finding: one set, chosen across the corpora of docs/topics.md."""

# The sample that topics are learned from holds at most this many stored values, and as many
# documents × topics. More only costs time.
SAMPLE_SIZE = 1 << 23

# The draft map, whose nodes are the first topics.
AUTO_DRAFT_SIDE = 7  # when the number of topics is to be chosen; it caps that number at 49
LEAST_DRAFT_SIDE = 4  # so that even two topics are picked from many
DRAFT_NODES_PER_TOPIC = 2  # spare topics let EM drop those that started badly
DRAFT_EPOCHS = 6  # a rough order is enough, since EM moves the documents again

# Pruning.
SURVIVORS = 0.85  # the share of the topics that outlives a pruning; the rest must absorb the loss
FIRST_ROUNDS, ROUNDS_BETWEEN, SETTLING_ROUNDS, SHARP_ROUNDS = 8, 3, 8, 5  # of EM; more gain little
MANY_TOPICS = 70  # the number of topics at which a lead is worth half, when choosing that number

# EM. A lead is the mean margin of a document's best topic over its next, in nats. Fixing it in
# place of a temperature treats titles and long articles alike.
SOFT_LEAD = 3.3  # while documents should still move
SHARP_LEAD = 8.0  # at the end, close to one topic a document
LEAD_SAMPLE = 8192  # documents that the lead is measured on; they come in random order
INERTIA = 0.1  # the old shares' part in the new; without it, small groups swap places for ever
LEAST_LOG_ODDS = -40  # lower ones would lead to slow subnormal numbers, or to 0 / 0

# A topic's distribution over terms.
EVEN_SMOOTHING = 0.5  # occurrences of every term that a topic is credited with
CORPUS_SMOOTHING = 3.0  # and its own size in text drawn from the whole corpus, this many times
IDF_POWER = 0.25  # faint, since the likelihood already discounts common terms
LONE_TERM_WEIGHT = 0.01  # a term of one document links it to no other, so it only breaks ties

# How much of a row's size its mark takes: enough to outweigh content, and no more, or a topic's
# documents all crowd onto the few nodes that are farthest from other topics.
DENSE_MARK = 0.35
SPARSE_MARK = 0.08  # sparse rows overlap little with any node, so content is easily outweighed
LINEAR_MARK = 0.04  # under Manhattan and Jaccard, a node's loss grows with impurity, not its square

# A node without documents takes the topic of the others, each weighed by its squared distance on
# the grid to this power: so steep that the nearest decide, and the next only break ties.
NEIGHBOUR_POWER = -3
