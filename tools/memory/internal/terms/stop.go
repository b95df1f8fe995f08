package terms

// isStopWord knows English's closed classes: words that shape a sentence and name no subject.
func isStopWord(word string) bool {
	switch word {
	case // articles and quantifiers
		"a", "an", "the", "this", "that", "these", "those", "all", "any", "some", "each", "every", "both",
		"either", "neither", "few", "many", "much", "more", "most", "other", "another", "such", "no",
		// questions
		"what", "which", "who", "whom", "whose", "when", "where", "why", "how", "whether",
		"whatever", "whichever", "whoever", "whenever", "wherever",
		// pronouns
		"i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "ourselves",
		"you", "your", "yours", "yourself", "yourselves", "he", "him", "his", "himself",
		"she", "her", "hers", "herself", "it", "its", "itself", "they", "them", "their", "theirs", "themselves",
		"anyone", "anybody", "anything", "someone", "somebody", "something", "everyone", "everybody", "everything",
		// auxiliaries
		"am", "is", "are", "was", "were", "be", "been", "being", "have", "has", "had", "having",
		"do", "does", "did", "doing", "done", "can", "cannot", "could", "may", "might", "must",
		"shall", "should", "will", "would", "ought",
		// contractions typed without the apostrophe
		"dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "werent", "hasnt", "havent", "hadnt",
		"cant", "wont", "couldnt", "shouldnt", "wouldnt", "whats", "thats", "im", "ive", "youre", "theyre",
		// prepositions
		"about", "among", "as", "at", "between", "by", "during", "for", "from", "in", "into", "of", "on", "onto",
		"through", "to", "upon", "via", "with", "within",
		// conjunctions and adverbs
		"and", "or", "nor", "not", "but", "if", "then", "else", "than", "because", "so", "although", "though",
		"while", "also", "too", "very", "just", "ever", "again", "here", "there", "please":
		return true
	}
	return false
}
