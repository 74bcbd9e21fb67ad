# count / √(the document's total count).
name: normalized
