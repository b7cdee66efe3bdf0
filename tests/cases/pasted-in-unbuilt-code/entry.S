.macro vector number:req, kind, size=8
	call handle_\kind\()_entry
.endm
.macro trap kind
	vector 0, \kind
.endm
	trap fault
	vector reset, other
