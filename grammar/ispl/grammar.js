// ISPL, the language of interpreted systems.
//
// The grammar takes more than the language allows: sections in any order, and any operand under
// any operator. The checker refuses those, because it can say why.

/// <reference types="tree-sitter-cli/dsl" />
// @ts-check

// Loosest first. In CTL, `U` splits the whole bracket of `A(p U q)`; in LTL and CTL* it binds tightly.
const PREC = {
  ctlUntil: 1,
  implies: 2,
  or: 3,
  and: 4,
  pathUntil: 5,
  prefix: 6,
  compare: 7,
  bitOr: 8,
  bitAnd: 9,
  bitNot: 10,
  sum: 11,
  product: 12,
  sign: 13,
};

const TEMPORAL = ['AG', 'AF', 'AX', 'EG', 'EF', 'EX', 'A', 'E', 'G', 'F', 'X'];
const MODAL = ['K', 'GK', 'GCK', 'DK', 'O'];

module.exports = grammar({
  name: 'ispl',

  word: $ => $.identifier,

  extras: $ => [/[ \t\r\n\f\uFEFF]/, $.comment],

  // The operators of formulas are not listed, so they can also be names.
  reserved: {
    global: _ => [
      'Semantics', 'Agent', 'Obsvars', 'Lobsvars', 'Vars', 'RedStates', 'GreenStates', 'Actions',
      'Action', 'Protocol', 'Other', 'Evolution', 'Evaluation', 'InitStates', 'Groups', 'Fairness',
      'Formulae', 'end', 'boolean', 'true', 'false', 'if', 'and', 'or',
    ],
  },

  rules: {
    // An agent's sections may stand alone, so that the checker can parse one line at a time.
    source_file: $ => repeat(choice(
      $.semantics,
      $.agent,
      $._agent_section,
      $.evaluation,
      $.init_states,
      $.groups,
      $.fairness,
      $.formulae,
    )),

    semantics: $ => seq('Semantics', '=', field('name', $.identifier), ';'),

    agent: $ => seq('Agent', field('name', $.identifier), repeat($._agent_section), 'end', 'Agent'),

    _agent_section: $ => choice(
      $.obsvars,
      $.lobsvars,
      $.vars,
      $.red_states,
      $.actions,
      $.protocol,
      $.evolution,
    ),

    obsvars: $ => agentSection('Obsvars', $.declaration),
    lobsvars: $ => seq('Lobsvars', '=', $.name_set, ';'),
    vars: $ => agentSection('Vars', $.declaration),
    red_states: $ => agentSection('RedStates', $.condition_line),
    actions: $ => seq('Actions', '=', $.name_set, ';'),
    protocol: $ => agentSection('Protocol', $.protocol_line),
    evolution: $ => agentSection('Evolution', $.evolution_line),

    evaluation: $ => fileSection('Evaluation', $.proposition),
    init_states: $ => fileSection('InitStates', $.condition_line),
    groups: $ => fileSection('Groups', $.group),
    fairness: $ => fileSection('Fairness', $.formula_line),
    formulae: $ => fileSection('Formulae', $.formula_line),

    declaration: $ => seq(
      field('name', $.identifier),
      ':',
      field('type', choice('boolean', $.range, $.name_set)),
      ';',
    ),

    range: $ => seq(optional('-'), $.number, '..', optional('-'), $.number),

    name_set: $ => seq('{', optional(seq($.identifier, repeat(seq(',', $.identifier)))), '}'),

    protocol_line: $ => seq(field('condition', choice($._condition, 'Other')), ':', $.name_set, ';'),

    evolution_line: $ => seq(
      field('assignments', $._condition),
      'if',
      field('condition', $._condition),
      ';',
    ),

    condition_line: $ => seq($._condition, ';'),

    proposition: $ => seq(field('name', $.identifier), 'if', field('condition', $._condition), ';'),

    group: $ => seq(field('name', $.identifier), '=', $.name_set, ';'),

    formula_line: $ => seq(choice($._ctl, seq(choice('LTL', 'CTL*'), $._path)), ';'),

    _condition: $ => choice(
      $.identifier,
      $.number,
      'true',
      'false',
      'Action',
      $.member,
      $.parenthesized,
      $.unary,
      $.binary,
    ),

    member: $ => member($, $.identifier),
    parenthesized: $ => seq('(', $._condition, ')'),
    unary: $ => unary($._condition, []),
    binary: $ => binary($._condition, []),

    ...formulaRules('ctl', PREC.ctlUntil),
    ...formulaRules('path', PREC.pathUntil),

    formula_member: $ => member($, choice($.identifier, $._operator_as_name)),

    _operator_as_name: $ => alias(choice(...TEMPORAL, ...MODAL), $.identifier),

    identifier: _ => /[A-Za-z][A-Za-z0-9_]*/,
    number: _ => /[0-9]+/,
    comment: _ => /--[^\r\n]*/,
  },
});

/** The rules of one logic. Its nodes take the names that conditions have. */
function formulaRules(logic, until) {
  const formula = $ => $[`_${logic}`];
  const kinds = ['parenthesized', 'unary', 'binary', 'modal', 'coalition'];
  return {
    [`_${logic}`]: $ => choice(
      $.identifier,
      $._operator_as_name,
      $.number,
      'true',
      'false',
      alias($.formula_member, $.member),
      ...kinds.map(kind => alias($[`${logic}_${kind}`], $[kind])),
    ),
    [`${logic}_parenthesized`]: $ => seq('(', formula($), ')'),
    [`${logic}_unary`]: $ => unary(formula($), TEMPORAL),
    [`${logic}_binary`]: $ => binary(formula($), [[prec.left, until, ['U']]]),
    [`${logic}_modal`]: $ => seq(
      field('operator', choice(...MODAL)),
      '(',
      field('subject', $.identifier),
      ',',
      formula($),
      ')',
    ),
    [`${logic}_coalition`]: $ => prec(
      PREC.prefix,
      seq('<', field('group', $.identifier), '>', formula($)),
    ),
  };
}

function agentSection(keyword, line) {
  return seq(keyword, ':', repeat(line), 'end', keyword);
}

function fileSection(keyword, line) {
  return seq(keyword, repeat(line), 'end', keyword);
}

function member($, owner) {
  const name = choice($.identifier, 'Action', 'RedStates', 'GreenStates');
  return seq(field('owner', owner), '.', field('name', name));
}

function unary(operand, prefixes) {
  const levels = [[PREC.prefix, ['!', ...prefixes]], [PREC.bitNot, ['~']], [PREC.sign, ['-']]];
  return choice(...levels.map(([level, operators]) =>
    prec(level, seq(field('operator', anyOf(operators)), operand))));
}

function binary(operand, more) {
  const levels = [
    [prec.right, PREC.implies, ['->']],
    [prec.left, PREC.or, ['or']],
    [prec.left, PREC.and, ['and']],
    [prec.left, PREC.compare, ['=', '<>', '!=', '<', '<=', '>', '>=']],
    [prec.left, PREC.bitOr, ['|', '^']],
    [prec.left, PREC.bitAnd, ['&']],
    [prec.left, PREC.sum, ['+', '-']],
    [prec.left, PREC.product, ['*', '/']],
    ...more,
  ];
  return choice(...levels.map(([grouping, level, operators]) =>
    grouping(level, seq(operand, field('operator', anyOf(operators)), operand))));
}

function anyOf(rules) {
  return rules.length === 1 ? rules[0] : choice(...rules);
}
