//! Decides which variables are parameters, results and globals, and gives calls their arguments.
//!
//! Assumes that calls are whole statements. A function takes what it may read before writing, and
//! gives what it may write and some caller then reads. One result is returned, and several are
//! passed by reference. A variable is global if that would make a list long, or if a function would
//! only hand it on. Any other variable is a local of each function that uses it.
//!
//! ```text
//! a = 35; b = 12
//! gcd()                =>       divisor = gcd(a, b)
//! ```

use crate::code::{Code, End, FunctionId, Interface, Role, Statement, Var};
use crate::expr::{Expr, Op};
use crate::liveness::Liveness;
use crate::simplify::Algebra;
use crate::simplify::facts::facts_of;
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use schrodie_check::{Notes, Program};
use schrodie_flow::{Flow, VariableSet};
use schrodie_ir::Ir;
use schrodie_ir::analysis::Facts;
use schrodie_syntax::notes::Clause;
use std::cmp::Reverse;
use std::collections::BTreeSet;

const MAX_PARAMETERS: usize = 5;
const MAX_REFERENCES: usize = 2;
/// Through how many variables a constant is followed.
const CONSTANT_ROUNDS: usize = 3;

pub struct Source<'a> {
    pub program: &'a Program,
    pub flow: &'a Flow,
    pub notes: &'a Notes,
}

pub fn settle(code: &mut Code, source: &Source, algebra: &mut Algebra) {
    number_variables(code);
    analyze(code, source);
    use_constants(code, source.program, algebra);
    if code.variables.all.values().any(|variable| variable.constant.is_some()) {
        analyze(code, source);
    }
    choose_globals(code, source);
    if !code.variables.those(|variable| variable.is_global).is_empty() {
        analyze(code, source);
    }
    for id in code.functions.keys() {
        declare(code, id, source);
    }
    for function in code.functions.values_mut() {
        for statement in function.statements_mut() {
            let Op::Call(callee) = statement.value.op else { continue };
            let Interface { parameters, references, result, .. } = &code.interfaces[callee];
            let by_value = parameters.iter().map(|&var| Op::Var(var));
            let arguments = by_value.chain(references.iter().map(|&var| Op::Address(var)));
            statement.value =
                Expr::new(Op::Call(callee), Vec::from_iter(arguments.map(Expr::from)));
            statement.target = statement.target.or(*result);
        }
    }
}

/// Gives a place in the sets to each variable whose value may last beyond its block or a call. If
/// there are too many, the least used become globals.
fn number_variables(code: &mut Code) {
    let mut uses: SecondaryMap<Var, u32> = SecondaryMap::new();
    let mut lasting = BTreeSet::new();
    let role = |var: Var| code.variables.all[var].role;
    for block in code.functions.values().flat_map(|function| function.blocks.values()) {
        let mut written = FxHashSet::default();
        for Statement { target, value, .. } in &block.statements {
            value.walk(&mut |part| {
                if let Some(var) = part.var().filter(|&var| role(var) != Role::Temporary) {
                    uses[var] += 1;
                    lasting.extend(Some(var).filter(|var| !written.contains(var)));
                }
            });
            // A callee may write it in between.
            if matches!(value.op, Op::Call(_)) {
                written = FxHashSet::default();
            }
            written.extend(*target);
            if !code.uncalled.is_empty() {
                lasting.extend(target.filter(|&var| !role(var).is_always_local()));
            }
        }
    }
    let variables = &mut code.variables;
    let mut lasting = Vec::from_iter(lasting);
    lasting.sort_by_key(|&var| (variables.all[var].role != Role::Depth, Reverse(uses[var])));
    for (position, var) in lasting.into_iter().enumerate() {
        let variable = &mut variables.all[var];
        if position < VariableSet::CAPACITY {
            variable.bit = Some(position as u16);
            variables.by_bit.push(var);
        } else {
            variable.is_untracked = true;
            variable.is_global = !variable.role.is_always_local();
        }
    }
}

/// Finds what each function reads, writes and gives.
fn analyze(code: &mut Code, source: &Source) {
    let order = code.callees_first();
    let variables = &code.variables;
    let always_local = variables.those(|it| it.role.is_always_local());
    let mut own_writes = SecondaryMap::new();
    let mut hidden = SecondaryMap::with_default(always_local);
    for &id in &order {
        let function = &code.functions[id];
        // What a routine stashes and retrieves is written, but a local's caller cannot tell.
        if let Some(routine) = function.routine {
            let changes = source.flow.routines[routine].summary.any_effect().changes;
            hidden[id] |= variables.those(|variable| {
                matches!(variable.role, Role::Source(it) if !source.flow.variables.contains(changes, it))
                    && !variable.is_global
            });
        }
        own_writes[id] =
            variables.set_of(function.statements().filter_map(|it| it.target)) & !hidden[id];
    }
    code.add_callees_sets(&mut own_writes, |id| hidden[id]);
    for &id in &order {
        code.interfaces[id] = Interface { writes: own_writes[id], ..Interface::default() };
    }
    let wanted_later = read_by_uncalled(code, source);
    for &id in &code.uncalled {
        code.interfaces[id].outputs =
            own_writes[id] & results_of_uncalled(code, id, source, wanted_later);
    }

    let callers = code.callers();
    let ranks: SecondaryMap<FunctionId, usize> = order.iter().copied().zip(0..).collect();
    let mut pending: BTreeSet<usize> = (0..order.len()).collect();
    let mut is_going_up = true;
    // Reads go up from callees, and outputs come down from callers, so sweeps alternate.
    while !pending.is_empty() {
        let mut cursor = if is_going_up { 0 } else { order.len() };
        while let Some(&rank) = match is_going_up {
            true => pending.range(cursor..).next(),
            false => pending.range(..cursor).next_back(),
        } {
            pending.remove(&rank);
            cursor = rank + usize::from(is_going_up);
            let changed = update(code, order[rank], &callers[order[rank]]);
            pending.extend(changed.into_iter().map(|id| ranks[id]));
        }
        is_going_up = !is_going_up;
    }
}

/// What a library for C keeps from one call to the next.
fn read_by_uncalled(code: &Code, source: &Source) -> VariableSet {
    let mut reads = VariableSet::default();
    for routine in code.uncalled.iter().filter_map(|&id| code.functions[id].routine) {
        reads |= source.flow.routines[routine].summary.reads;
    }
    code.variables.those(|variable| match variable.role {
        _ if code.main.is_some() => false,
        Role::Source(id) => source.flow.variables.contains(reads, id),
        _ => true,
    })
}

/// What a function is for, if no caller shows that: what its contract or its export says, or else
/// all that its own statements set.
fn results_of_uncalled(
    code: &Code,
    id: FunctionId,
    source: &Source,
    wanted_later: VariableSet,
) -> VariableSet {
    let Source { program, .. } = source;
    let function = &code.functions[id];
    let mut results = listed(code, id, source, Clause::Gives);
    let mut is_declared =
        function.entry.is_some_and(|entry| source.notes.contracts.contains_key(&entry));
    for export in &program.exports {
        if function
            .entry
            .is_some_and(|entry| program.statements[entry].label == Some(export.signature.label))
        {
            is_declared = true;
            results.extend(
                export.results.iter().filter_map(|&it| code.variables.find(Role::Source(it))),
            );
        }
    }
    if !is_declared {
        let is_private = |id| program.shared_variables.get(&program.variables[id]) != Some(&id);
        results.extend(function.statements().filter_map(|statement| statement.target));
        results.retain(
            |&var| !matches!(code.variables.all[var].role, Role::Source(id) if is_private(id)),
        );
    }
    code.variables.set_of(results) | wanted_later
}

/// Looks at one function again, and gives the others that this concerns.
fn update(code: &mut Code, id: FunctionId, callers: &[FunctionId]) -> Vec<FunctionId> {
    let function = &code.functions[id];
    let liveness = Liveness::of(code, id, function);
    let mut wanted = Vec::new();
    for block in function.blocks.values() {
        liveness.at_end(code, block).pass_block(block, |callee, live| wanted.push((callee, live)));
    }
    let mut concerned = Vec::new();
    for (callee, live) in wanted {
        let interface = &mut code.interfaces[callee];
        if !(live & interface.writes & !interface.outputs).is_empty() {
            interface.outputs |= live & interface.writes;
            concerned.push(callee);
        }
    }
    let reads = &mut code.interfaces[id].reads;
    if !(liveness.at_start[Ir::ENTRY] & !*reads).is_empty() {
        *reads |= liveness.at_start[Ir::ENTRY];
        concerned.extend(callers);
    }
    concerned
}

/// Finds the variables that are set before they are read, and only ever to one constant. That
/// constant replaces each that has no name.
fn use_constants(code: &mut Code, program: &Program, algebra: &mut Algebra) {
    let Some(main) = code.main else { return };
    let unset = code.interfaces[main].reads;
    for _ in 0..CONSTANT_ROUNDS {
        let variables = &code.variables.all;
        let of_var = |var: Var| variables[var].constant.map_or(Facts::ANY, Facts::exactly);
        let mut held: FxHashMap<Var, Facts> = FxHashMap::default();
        for statement in code.functions.values().flat_map(|function| function.statements()) {
            if let Some(target) = statement.target.filter(|&it| variables[it].bit.is_some()) {
                let facts = facts_of(&statement.value, &of_var);
                held.entry(target).and_modify(|all| *all = all.join(facts)).or_insert(facts);
            }
        }
        for (var, facts) in held {
            let is_unset = code.variables.may_contain(unset, var);
            let variable = &mut code.variables.all[var];
            if matches!(variable.role, Role::Source(_)) && !is_unset {
                variable.constant = facts.constant();
            }
        }
    }
    for function in code.functions.values_mut() {
        let scope = function.entry.unwrap_or(Program::START);
        let constant = |part: &Expr| {
            let variable = &code.variables.all[part.var()?];
            let Role::Source(id) = variable.role else { return None };
            variable.constant.filter(|_| program.name_of(program.variables[id], scope).is_none())
        };
        for statement in function.statements_mut() {
            if statement.value.any(&|part| constant(part).is_some()) {
                let value = statement.value.replace(&mut |part| constant(part).map(Expr::from));
                statement.value = algebra.simplify(&value, &|part| code.variables.facts_of(part));
            }
        }
    }
}

/// The variables in a clause of the function's contract.
fn listed(code: &Code, id: FunctionId, source: &Source, clause: Clause) -> Vec<Var> {
    let contract = code.functions[id].entry.and_then(|entry| source.notes.contracts.get(&entry));
    let names = contract.into_iter().flat_map(|contract| contract.listed(clause));
    let ids = names.filter_map(|listed| source.program.shared_variables.get(&listed.variable));
    ids.filter_map(|&id| code.variables.find(Role::Source(id))).collect()
}

fn choose_globals(code: &mut Code, source: &Source) {
    let variables = &code.variables;
    // Dead code is to make nothing global that the rest could pass.
    let roots = code.main.map_or(code.uncalled.clone(), |main| vec![main]);
    let mut functions = code.callees_first_from(roots);
    functions.retain(|&id| Some(id) != code.main);
    let passable = variables.those(|it| it.role != Role::Depth);
    let crossing =
        |id: FunctionId| (code.interfaces[id].reads | code.interfaces[id].outputs) & passable;
    let mut sharers: SecondaryMap<Var, u32> = SecondaryMap::new();
    let mut global = VariableSet::default();
    let mut promised = EntitySet::new();
    let state = variables.those(|it| matches!(it.role, Role::Abstained(_) | Role::Ignored(_)));
    for &id in &functions {
        let mut mentioned =
            [Clause::Takes, Clause::Gives].map(|it| listed(code, id, source, it)).concat();
        promised.extend(mentioned.iter().copied());
        code.functions[id].walk(|op| {
            if let Op::Var(var) = op {
                mentioned.push(*var);
            }
        });
        // The library's operands are no state, even where they are only handed on.
        let is_operand = |role: Role| role.is_operand(source.program);
        let own = variables.set_of(mentioned) | variables.those(|it| is_operand(it.role));
        global |= crossing(id) & (!own | state);
        for var in variables.members(crossing(id)) {
            sharers[var] += 1;
        }
    }
    for &id in &functions {
        for (set, most) in
            [(code.interfaces[id].outputs, MAX_REFERENCES), (crossing(id), MAX_PARAMETERS)]
        {
            let mut passed = Vec::from_iter(variables.members(set & !global));
            passed.sort_by_key(|&var| (!promised.contains(var), sharers[var]));
            global |= variables.set_of(passed.into_iter().skip(most));
        }
    }
    for var in Vec::from_iter(variables.members(global)) {
        code.variables.all[var].is_global = true;
    }
}

fn declare(code: &mut Code, id: FunctionId, source: &Source) {
    let variables = &code.variables;
    let global = variables.those(|it| it.is_global);
    let promised = [Clause::Takes, Clause::Gives].map(|it| listed(code, id, source, it)).concat();
    let in_order = |set: VariableSet| {
        let mut vars = Vec::from_iter(variables.members(set & !global));
        vars.sort_by_key(|var| {
            let name = match variables.all[*var].role {
                Role::Source(id) => Some(source.program.variables[id]),
                _ => None,
            };
            (name.is_none(), promised.iter().position(|it| it == var).unwrap_or(usize::MAX), name)
        });
        vars
    };
    let function = &mut code.functions[id];
    let interface = &mut code.interfaces[id];
    interface.references = in_order(interface.outputs);
    if interface.references.len() == 1 && function.exits.len() < 2 {
        interface.result = interface.references.pop();
    }
    let by_reference = variables.set_of(interface.references.iter().copied());
    if Some(id) != code.main {
        interface.parameters = in_order(interface.reads & !by_reference);
    }
    for set in [&mut interface.reads, &mut interface.writes, &mut interface.outputs] {
        *set = *set & (global | by_reference);
    }
    if let Some(result) = interface.result {
        for block in function.blocks.values_mut().filter(|block| block.end == End::Return) {
            block.operand_mut().value = result.into();
        }
    }
}
