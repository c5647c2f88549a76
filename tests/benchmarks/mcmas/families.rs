//! Scalable models, each hard in its own way.

use itertools::Itertools;

/// A model for each size.
pub(crate) type Family = fn(usize) -> String;

/// The families, with sizes that take MCMAS some seconds.
pub(crate) const FAMILIES: [(&str, Family, usize); 7] = [
    ("ring", ring, 30),
    ("gossip", gossip, 5),
    ("filter", filter, 4),
    ("pipeline", pipeline, 16),
    ("pursuit", pursuit, 12),
    ("ballot", ballot, 14),
    ("leader", leader, 5),
];

/// One text for each number below `n`, between separators.
fn each(n: usize, separator: &str, text: impl Fn(usize) -> String) -> String {
    (0..n).map(text).join(separator)
}

/// An agent. `head` has all that comes before its actions.
fn agent(name: &str, head: &str, actions: &str, protocol: &str, evolution: &str) -> String {
    format!(
        "Agent {name}\n{head}\nActions = {{{actions}}};\nProtocol:\n{protocol}\nend Protocol\n\
         Evolution:\n{evolution}\nend Evolution\nend Agent\n"
    )
}

/// A whole file. `extra` has its groups and fairness constraints.
fn file(
    semantics: &str,
    agents: &str,
    propositions: &str,
    initial: &str,
    extra: &str,
    formulas: &str,
) -> String {
    format!(
        "Semantics = {semantics};\n{agents}Evaluation\n{propositions}\nend Evaluation\n\
         InitStates\n{initial};\nend InitStates\n{extra}\nFormulae\n{formulas}\nend Formulae\n"
    )
}

/// Stations pass a token round. Many agents, each tied to its neighbour.
fn ring(n: usize) -> String {
    let station = |i| {
        agent(
            &format!("S{i}"),
            "Vars: token : boolean; phase : {idle, waiting, working}; end Vars",
            "rest, ask, enter, pass",
            "phase = idle and token = false : {rest, ask}; phase = waiting and token = true : {enter};\n\
             token = true and phase <> waiting : {pass}; Other : {rest};",
            &format!(
                "phase = waiting if Action = ask; phase = working if Action = enter;\n\
                 phase = idle if Action = pass; token = false if Action = pass;\n\
                 token = true if S{}.Action = pass;",
                (i + n - 1) % n
            ),
        )
    };
    file(
        "SA",
        &each(n, "", station),
        "waits if S0.phase = waiting; first if S0.phase = working; second if S1.phase = working;",
        &each(n, " and ", |i| format!("S{i}.phase = idle and S{i}.token = {}", i == 0)),
        "",
        "AG (first -> K(S0, !second)); AG (waits -> AF first); AG AF first; LTL G (waits -> F first);",
    )
}

/// In each call, two agents tell each other all that they know. Everything depends on everything.
fn gossip(n: usize) -> String {
    let calls = || (0..n).tuple_combinations::<(_, _)>();
    let name = |(a, b)| format!("call{a}_{b}");
    let learn = |(who, from): (usize, usize)| {
        let call = name((who.min(from), who.max(from)));
        each(n, " ", |s| format!("k{who}_{s} = true if Action = {call} and k{from}_{s} = true;"))
    };
    let actions = calls().map(name).join(", ");
    let environment = agent(
        "Environment",
        &format!(
            "Vars: {} end Vars",
            each(n * n, " ", |k| format!("k{}_{} : boolean;", k / n, k % n))
        ),
        &actions,
        &format!("Other : {{{actions}}};"),
        &calls().flat_map(|(a, b)| [(a, b), (b, a)]).map(learn).join("\n"),
    );
    let listener = |i| {
        let sees = each(n, ", ", |s| format!("k{i}_{s}"));
        let head = format!("Lobsvars = {{{sees}}}; Vars: on : boolean; end Vars");
        agent(&format!("P{i}"), &head, "listen", "Other : {listen};", "on = true if on = true;")
    };
    let expert = |i| {
        format!("expert{i} if {};", each(n, " and ", |s| format!("Environment.k{i}_{s} = true")))
    };
    let known =
        each(n * n, " and ", |k| format!("Environment.k{}_{} = {}", k / n, k % n, k / n == k % n));
    file(
        "SA",
        &(environment + &each(n, "", listener)),
        &each(n, "\n", expert),
        &format!("{known} and {}", each(n, " and ", |i| format!("P{i}.on = true"))),
        "",
        "AG EF expert0; AG (expert0 -> K(P0, expert1)); AF expert0;",
    )
}

/// Peterson's filter lock under a fair scheduler. Shared integers, and liveness.
fn filter(n: usize) -> String {
    let runs = each(n, ", ", |i| format!("run{i}"));
    let does = |i, action: &str| format!("Action = run{i} and P{i}.Action = {action}");
    let updates = |i| {
        let (climbs, yields, leaves) = (does(i, "climb"), does(i, "yield"), does(i, "leave"));
        let victims =
            each(n - 1, " ", |l| format!("victim{l} = {i} if {yields} and level{i} = {};", l + 1));
        format!(
            "last = {i} if Action = run{i}; level{i} = level{i} + 1 if {climbs}; level{i} = 0 if {leaves};\n{victims}"
        )
    };
    let levels = each(n, " ", |i| format!("level{i} : 0..{n};"));
    let victims = each(n - 1, " ", |l| format!("victim{l} : 0..{};", n - 1));
    let head =
        format!("Obsvars: {levels} {victims} end Obsvars Vars: last : 0..{}; end Vars", n - 1);
    let process = |i| {
        let own = format!("Environment.level{i}");
        let highest = (0..n)
            .filter(|&j| j != i)
            .map(|j| format!("Environment.level{j} < {own}"))
            .join(" and ");
        let spared =
            each(n - 1, " or ", |l| format!("{own} = {} and Environment.victim{l} <> {i}", l + 1));
        agent(
            &format!("P{i}"),
            "Vars: fresh : boolean; end Vars",
            "wait, climb, yield, leave",
            &format!(
                "{own} = {n} : {{leave}}; {own} < {n} and fresh = true : {{yield}};\n\
                 {own} < {n} and fresh = false and ({own} = 0 or {highest} or {spared}) : {{climb}}; Other : {{wait}};"
            ),
            &format!(
                "fresh = true if Action = climb and Environment.Action = run{i};\n\
                 fresh = false if (Action = yield or Action = leave) and Environment.Action = run{i};"
            ),
        )
    };
    let environment = agent(
        "Environment",
        &head,
        &runs,
        &format!("Other : {{{runs}}};"),
        &each(n, "\n", updates),
    );
    let idle = each(n, " and ", |i| format!("Environment.level{i} = 0 and P{i}.fresh = false"));
    file(
        "SA",
        &(environment + &each(n, "", process)),
        &each(n, "\n", |i| {
            format!("in{i} if Environment.level{i} = {n}; ran{i} if Environment.last = {i};")
        }),
        &format!("{idle} and {}", each(n - 1, " and ", |l| format!("Environment.victim{l} = 0"))),
        &format!("Fairness {} end Fairness", each(n, " ", |i| format!("ran{i};"))),
        "AG (in0 -> K(P0, !in1)); AG AF in0; AG (in0 -> AX in1);",
    )
}

/// Numbered packets move along a lossy line. A long chain of copies.
fn pipeline(n: usize) -> String {
    let last = n - 1;
    let shifts = each(last, "\n", |i| {
        format!("slot{} = slot{i} if Action = shift or Action = lose;", i + 1)
    });
    let line = agent(
        "Environment",
        &format!("Vars: sent : 1..7; {} end Vars", each(n, " ", |i| format!("slot{i} : 0..7;"))),
        "shift, lose, stall",
        "Other : {shift, lose, stall};",
        &format!(
            "slot0 = sent if Action = shift; slot0 = 0 if Action = lose;\n\
             sent = sent + 1 if sent < 7 and Sender.Action = next;\n{shifts}"
        ),
    );
    let sender = agent(
        "Sender",
        "Lobsvars = {sent}; Vars: busy : boolean; end Vars",
        "next, again",
        "busy = true : {next, again}; Other : {again};",
        "busy = true if Action = again; busy = false if Action = next;",
    );
    let receiver = agent(
        "Receiver",
        &format!("Lobsvars = {{slot{last}}}; Vars: best : 0..7; end Vars"),
        "read",
        "Other : {read};",
        &each(7, "\n", |v| format!("best = {0} if Environment.slot{last} = {0};", v + 1)),
    );
    let empty = each(n, " and ", |i| format!("Environment.slot{i} = 0"));
    file(
        "SA",
        &(line + &sender + &receiver),
        "done if Receiver.best = 7; all if Environment.sent = 7; behind if Receiver.best <= Environment.sent;",
        &format!("{empty} and Environment.sent = 1 and Sender.busy = false and Receiver.best = 0"),
        "",
        "AG behind; AG (done -> K(Receiver, all)); AG (done -> K(Sender, done)); LTL G F !done;",
    )
}

/// Two hunters chase a fox on a grid. A game with arithmetic.
fn pursuit(n: usize) -> String {
    let names = ["Fox", "Ann", "Bob"];
    let moves = |p: usize| {
        let does = |action| format!("if {}.Action = {action};", names[p]);
        let (west, east, south, north) = (does("west"), does("east"), does("south"), does("north"));
        format!(
            "x{p} = x{p} - 1 {west} x{p} = x{p} + 1 {east} y{p} = y{p} - 1 {south} y{p} = y{p} + 1 {north}"
        )
    };
    let head = format!(
        "Obsvars: {} end Obsvars",
        each(3, " ", |p| format!("x{p} : 1..{n}; y{p} : 1..{n};"))
    );
    let player = |p: usize| {
        let (x, y) = (format!("Environment.x{p}"), format!("Environment.y{p}"));
        agent(
            names[p],
            "Vars: on : boolean; end Vars",
            "west, east, south, north, stay",
            &format!(
                "{x} > 1 : {{west}}; {x} < {n} : {{east}}; {y} > 1 : {{south}}; {y} < {n} : {{north}}; on = true : {{stay}};"
            ),
            "on = true if on = true;",
        )
    };
    let meets = |p| {
        format!("Environment.x0 = Environment.x{} and Environment.y0 = Environment.y{0}", p + 1)
    };
    let start = |p| {
        format!(
            "Environment.x{p} = {0} and Environment.y{p} = {0} and {1}.on = true",
            if p == 0 { n } else { 1 },
            names[p]
        )
    };
    file(
        "SA",
        &(agent("Environment", &head, "tick", "Other : {tick};", &each(3, "\n", moves))
            + &each(3, "", player)),
        &format!("caught if {};", each(2, " or ", meets)),
        &each(3, " and ", start),
        "Groups hunters = {Ann, Bob}; fox = {Fox}; end Groups",
        "<hunters>F caught; <fox>G !caught; AG EF caught;",
    )
}

/// Voters are called in turn and a running total is kept secret until the end. Counting, and knowledge.
fn ballot(n: usize) -> String {
    let yes = each(n, " or ", |i| format!("V{i}.Action = yes"));
    let clerk = agent(
        "Environment",
        &format!(
            "Obsvars: turn : 0..{n}; result : 0..{n}; end Obsvars Vars: total : 0..{n}; end Vars"
        ),
        "count",
        "Other : {count};",
        &format!(
            "turn = turn + 1 if turn < {n}; total = total + 1 if {yes}; result = total if turn = {n};"
        ),
    );
    let voter = |i| {
        agent(
            &format!("V{i}"),
            "Vars: vote : {open, pro, contra}; end Vars",
            "yes, no, wait",
            &format!("Environment.turn = {i} : {{yes, no}}; Other : {{wait}};"),
            "vote = pro if Action = yes; vote = contra if Action = no;",
        )
    };
    let open = each(n, " and ", |i| format!("V{i}.vote = open"));
    file(
        "SA",
        &(clerk + &each(n, "", voter)),
        &format!("pro if V0.vote = pro; passed if Environment.result > {};", n / 2),
        &format!(
            "Environment.turn = 0 and Environment.result = 0 and Environment.total = 0 and {open}"
        ),
        &format!(
            "Groups most = {{{}}}; pair = {{V1, V2}}; end Groups",
            each(n / 2 + 1, ", ", |i| format!("V{i}"))
        ),
        "AG !K(V1, pro); AG !DK(pair, !pro); <most>F passed; <pair>F passed;",
    )
}

/// Nodes of a ring pass on the greatest number that they have heard. Many initial states.
fn leader(n: usize) -> String {
    let runs = each(n, ", ", |i| format!("run{i}"));
    let adopt = |i| {
        let from = (i + n - 1) % n;
        format!("best{i} = best{from} if Action = run{i} and best{from} > best{i};")
    };
    let head = format!("Vars: {} end Vars", each(n, " ", |i| format!("best{i} : 1..{n};")));
    let node = |i| {
        let head = format!("Lobsvars = {{best{i}}}; Vars: own : 1..{n}; end Vars");
        agent(&format!("N{i}"), &head, "wait", "Other : {wait};", "own = own if own = 1;")
    };
    let agreed =
        each(n - 1, " and ", |i| format!("Environment.best{i} = Environment.best{}", i + 1));
    file(
        "MA",
        &(agent(
            "Environment",
            &head,
            &runs,
            &format!("Other : {{{runs}}};"),
            &each(n, "\n", adopt),
        ) + &each(n, "", node)),
        &format!(
            "agreed if {agreed}; top if Environment.best0 = {n}; beaten if Environment.best0 > N0.own;"
        ),
        &each(n, " and ", |i| format!("Environment.best{i} = N{i}.own")),
        "",
        "AG EF agreed; AG (agreed and top -> AG top); AG (beaten -> K(N0, agreed)); AF agreed;",
    )
}
