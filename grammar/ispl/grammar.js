// ISPL, the language of interpreted systems.
//
// The grammar takes more than the language allows: sections in any order, and any operand under
// any operator. The checker refuses those, because it can say why.

/// <reference types="tree-sitter-cli/dsl" />
// @ts-check

// Loosest first; `or` and `and` come between `implies` and `pathUntil`. In CTL, `U` splits the
// whole bracket of `A(p U q)`, and in LTL and CTL* it binds tightly.
const PREC = {
  ctlUntil: 1,
  implies: 2,
  pathUntil: 3,
  prefix: 4,
  compare: 5,
  bitOr: 6,
  bitAnd: 7,
  bitNot: 8,
  sum: 9,
  product: 10,
  sign: 11,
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

    protocol_line: $ => seq(
      field('condition', choice($._condition, 'Other')),
      ':',
      $.name_set,
      ';',
    ),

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

    ...expressionRules('condition', { atoms: $ => ['Action', $.member] }),
    ...formulaRules('ctl', { loose: [[prec.left, PREC.ctlUntil, ['U']]] }),
    ...formulaRules('path', { tight: [[prec.left, PREC.pathUntil, ['U']]] }),

    member: $ => member($, $.identifier),
    formula_member: $ => member($, choice($.identifier, $._operator_as_name)),

    _operator_as_name: $ => alias(choice(...TEMPORAL, ...MODAL), $.identifier),

    identifier: _ => /[A-Za-z][A-Za-z0-9_]*/,
    number: _ => /[0-9]+/,
    comment: _ => /--[^\r\n]*/,
  },
});

/**
 * The rules for conditions, or for the formulas of one logic. All share the names of their nodes.
 *
 * Chains of `and` and `or` are lists, so that a long condition has a shallow tree.
 */
function expressionRules(name, { atoms, prefixes = [], loose = [], tight = [] }) {
  const whole = $ => $[`_${name}`];
  const operand = $ => $[`_${name}_operand`];
  const node = ($, rule, kind = rule) => alias($[`${name}_${rule}`], $[kind]);
  const conjunct = $ => choice(node($, 'conjunction'), operand($));
  return {
    [`_${name}`]: $ => choice(node($, 'loose', 'binary'), node($, 'disjunction'), conjunct($)),
    [`${name}_loose`]: $ => binary(whole($), [[prec.right, PREC.implies, ['->']], ...loose]),
    [`${name}_disjunction`]: $ => seq(conjunct($), repeat1(seq('or', conjunct($)))),
    [`${name}_conjunction`]: $ => seq(operand($), repeat1(seq('and', operand($)))),
    [`_${name}_operand`]: $ => choice(
      $.identifier,
      $.number,
      'true',
      'false',
      ...atoms($),
      node($, 'parenthesized'),
      node($, 'unary'),
      node($, 'binary'),
    ),
    [`${name}_parenthesized`]: $ => seq('(', whole($), ')'),
    [`${name}_unary`]: $ => unary(operand($), [
      [PREC.prefix, ['!', ...prefixes]],
      [PREC.bitNot, ['~']],
      [PREC.sign, ['-']],
    ]),
    [`${name}_binary`]: $ => binary(operand($), [
      ...tight,
      [prec.left, PREC.compare, ['=', '<>', '!=', '<', '<=', '>', '>=']],
      [prec.left, PREC.bitOr, ['|', '^']],
      [prec.left, PREC.bitAnd, ['&']],
      [prec.left, PREC.sum, ['+', '-']],
      [prec.left, PREC.product, ['*', '/']],
    ]),
  };
}

function formulaRules(logic, until) {
  const atoms = $ => [
    $._operator_as_name,
    alias($.formula_member, $.member),
    alias($[`${logic}_modal`], $.modal),
    alias($[`${logic}_coalition`], $.coalition),
  ];
  return {
    ...expressionRules(logic, { atoms, prefixes: TEMPORAL, ...until }),
    [`${logic}_modal`]: $ => seq(
      field('operator', choice(...MODAL)),
      '(',
      field('subject', $.identifier),
      ',',
      $[`_${logic}`],
      ')',
    ),
    [`${logic}_coalition`]: $ => prec(
      PREC.prefix,
      seq('<', field('group', $.identifier), '>', $[`_${logic}_operand`]),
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

function unary(operand, levels) {
  return anyOf(levels.map(([level, operators]) =>
    prec(level, seq(field('operator', anyOf(operators)), operand))));
}

function binary(operand, levels) {
  return anyOf(levels.map(([grouping, level, operators]) =>
    grouping(level, seq(operand, field('operator', anyOf(operators)), operand))));
}

function anyOf(rules) {
  return rules.length === 1 ? rules[0] : choice(...rules);
}
