"""Raw text to a result: assembling, fitting, saving and describing whole models."""
