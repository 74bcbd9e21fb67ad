# Your own documents: see docs/data.md. A column is given by its name or its number, from 1.
_target_: torchtext_som.corpus.Files
path: null  # a file, a folder, a pattern such as 'shards/*.jsonl.gz', or - for standard input
text: auto  # one column, or several: title,body
label: auto  # null for no labels
id: auto  # null numbers the documents
split: auto  # a column that holds train or test; null for none
header: auto  # true, false, or the number of the row that names the columns
encoding: auto  # or a name such as utf-8, utf-16, cp1252, cp1256
sheet: null  # of a workbook; null takes the longest
