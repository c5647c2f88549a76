; Later patterns win, so the general ones come first.

(identifier) @variable
(number) @number
(comment) @comment

((comment) @keyword.directive
  (#match? @keyword.directive "^--+[ \t]*gainsay[ \t]*:"))

[
  "Semantics" "Agent" "Obsvars" "Lobsvars" "Vars" "RedStates" "Actions" "Protocol" "Evolution"
  "Evaluation" "InitStates" "Groups" "Fairness" "Formulae" "end" "LTL" "CTL*"
] @keyword

["if" "Other"] @keyword.conditional
["true" "false"] @boolean
"boolean" @type.builtin
"Action" @variable.builtin

["(" ")" "{" "}"] @punctuation.bracket
["," ";" ":" "."] @punctuation.delimiter

[
  "=" "<>" "!=" "<" "<=" ">" ">=" "+" "-" "*" "/" "&" "|" "^" "~" "!" "->" ".."
] @operator

[
  "and" "or" "AG" "AF" "AX" "EG" "EF" "EX" "A" "E" "G" "F" "X" "U" "K" "GK" "GCK" "DK" "O"
] @keyword.operator

(coalition ["<" ">"] @punctuation.bracket)

(semantics name: (identifier) @constant.builtin)

; Agents and groups.
(agent name: (identifier) @module)
(member owner: (identifier) @module)
(modal subject: (identifier) @module)
(coalition group: (identifier) @module)
(group name: (identifier) @module)
(group (name_set (identifier) @module))

(member name: (identifier) @variable.member)
(member name: ["RedStates" "GreenStates"] @variable.builtin)

(declaration type: (name_set (identifier) @constant))
(proposition name: (identifier) @property)

; Actions.
(actions (name_set (identifier) @function))
(protocol_line (name_set (identifier) @function))
(binary "Action" (identifier) @function)
(binary (member name: "Action") (identifier) @function)
