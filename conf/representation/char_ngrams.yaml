_target_: torchtext_som.terms.CharNgrams
n: 4 # one length, or a range such as [2,5]
