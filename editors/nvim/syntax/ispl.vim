" Enough to read a file while there is no tree-sitter parser. The server colours the names.

if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'ispl'

syntax keyword isplKeyword Semantics Agent Obsvars Lobsvars Vars RedStates Actions Action Protocol
syntax keyword isplKeyword Other Evolution Evaluation InitStates Groups Fairness Formulae end
syntax keyword isplKeyword if and or boolean LTL
syntax keyword isplConstant true false
syntax match isplConstant /\<\d\+\>/
syntax match isplComment /--.*/ contains=@Spell

highlight default link isplKeyword Keyword
highlight default link isplConstant Constant
highlight default link isplComment Comment
