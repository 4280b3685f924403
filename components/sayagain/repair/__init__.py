"""From a detected repeat to a better call: values, advice and grammar choice."""
