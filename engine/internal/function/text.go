package function

func textFunctions() []Declaration {
	ofText := func(make maker) []form { return []form{takes(varchar, varchar, varchar).gives(varchar, make)} }
	measure := func(make maker) []form { return []form{takes(varchar, varchar, number, number).gives(number, make)} }
	slice := func(make maker) []form { return []form{takes(varchar, number, number).gives(varchar, make)} }
	padded := func(make maker) []form { return []form{takes(varchar, number, varchar).gives(varchar, make)} }
	return []Declaration{
		{Name: "UPPER", Aliases: "NLS_UPPER", Params: "text", forms: ofText(upperCase.change), Summary: "The text in upper case.", Example: "UPPER('Malmö')"},
		{Name: "LOWER", Aliases: "NLS_LOWER", Params: "text", forms: ofText(lowerCase.change), Summary: "The text in lower case.", Example: "LOWER('Malmö')"},
		{Name: "INITCAP", Aliases: "NLS_INITCAP", Params: "text", forms: ofText(mapText(appendCapitalized)),
			Summary: "Each word with a capital, and the rest in lower case.", Example: "INITCAP('new YORK-based')"},
		{Name: "LENGTH", Aliases: "LENGTHC CHAR_LENGTH", Params: "text", forms: measure(characters.length), Summary: "The number of characters.", Example: "LENGTH('Malmö')"},
		{Name: "LENGTHB", Params: "text", forms: measure(octets.length), Summary: "The number of bytes, in UTF-8.", Example: "LENGTHB('Malmö')"},
		{Name: "SUBSTR", Aliases: "SUBSTRC SUBSTRING", Params: "text, start [, length]", forms: slice(characters.substring),
			Summary: "Part of a text. It starts at 1, and a negative start counts from the end.", Example: "SUBSTR('ABCDEFG', -5, 4)"},
		{Name: "SUBSTRB", Params: "text, start [, length]", forms: slice(octets.substring),
			Summary: "SUBSTR in bytes. A character that is cut through is left out.", Example: "SUBSTRB('ABCDEFG', 2, 3)"},
		{Name: "INSTR", Aliases: "INSTRC", Params: "text, part [, start [, occurrence]]", forms: measure(characters.position),
			Summary: "Where the part occurs, or 0. A negative start searches backwards.", Example: "INSTR('ann@example.com', '@')"},
		{Name: "INSTRB", Params: "text, part [, start [, occurrence]]", forms: measure(octets.position), Summary: "INSTR in bytes.", Example: "INSTRB('öl', 'l')"},
		{Name: "CONCAT", Params: "text, text [, ...]", forms: ofText(concat), handlesNull: true,
			Summary: "The texts joined, with NULL as empty, as the concatenation operator does.", Example: "CONCAT('a', NULL, 'c')"},
		{Name: "TRIM", Params: "text [, character]", Syntax: "TRIM([[LEADING | TRAILING | BOTH] [character] FROM] text)", forms: ofText(trim(true, true)),
			Summary: "The text without blanks, or the character, at its ends.", Example: "TRIM(LEADING '0' FROM '00120')"},
		{Name: "LTRIM", Params: "text [, set]", forms: ofText(trim(true, false)),
			Summary: "The text without blanks, or characters of the set, at its start.", Example: "LTRIM('<=>x', '<>=')"},
		{Name: "RTRIM", Params: "text [, set]", forms: ofText(trim(false, true)), Summary: "The same, at its end.", Example: "RTRIM('1.500', '0')"},
		{Name: "LPAD", Params: "text, length [, padding]", forms: padded(pad(true)),
			Summary: "The text padded on the left, or cut, to a length of at most 32,767.", Example: "LPAD(42, 5, '0')"},
		{Name: "RPAD", Params: "text, length [, padding]", forms: padded(pad(false)), Summary: "The same, padded on the right.", Example: "RPAD('ab', 7, '.-')"},
		{Name: "REPLACE", Params: "text, part [, replacement]", forms: ofText(pure(replace).orByteMap(false, replacementOfByte)), handlesNull: true,
			Summary: "The text with each occurrence of the part replaced or removed.", Example: "REPLACE('a-b-c', '-', '+')"},
		{Name: "TRANSLATE", Params: "text, from, to", forms: ofText(maker(translate).orByteMap(false, translationOfBytes)),
			Summary: "Each character of `from` replaced by the one at its place in `to`, or removed if there is none.", Example: "TRANSLATE('(12) 34', ' ()', '-')"},
		{Name: "REVERSE", Params: "text", forms: ofText(mapText(appendReversed)), Summary: "The characters in reverse order.", Example: "REVERSE('Malmö')"},
		{Name: "SOUNDEX", Params: "text", forms: ofText(mapText(appendSoundex)), Summary: "A code for how an English name sounds.", Example: "SOUNDEX('Smythe')"},
		{Name: "ASCII", Params: "text", forms: measure(pure(firstCode)), Summary: "The bytes of the first character, as a number.", Example: "ASCII('A')"},
		{Name: "CHR", Params: "code", forms: []form{takes(number).gives(varchar, pure(fromCode))}, Summary: "The inverse of ASCII.", Example: "CHR(65)"},
		{Name: "UNISTR", Params: "text", forms: ofText(pure(unescapeUnicode)), Summary: "The text with each `\\XXXX` read as a UTF-16 code unit.", Example: `UNISTR('Malm\00f6')`},
		{Name: "ASCIISTR", Params: "text", forms: ofText(mapText(appendUnicodeEscapes)), Summary: "The inverse of UNISTR.", Example: "ASCIISTR('Malmö')"},
		{Name: "UTL_RAW.CAST_TO_RAW", Params: "text", forms: []form{takes(varchar).gives(raw, pure(identity))},
			Summary: "The bytes of a text.", Example: "UTL_RAW.CAST_TO_RAW('abc')"},
		{Name: "UTL_RAW.CAST_TO_VARCHAR2", Params: "raw", forms: []form{takes(raw).gives(varchar, pure(identity))},
			Summary: "The text that bytes hold.", Example: "UTL_RAW.CAST_TO_VARCHAR2('616263')"},
	}
}
