//! The code, message and hint of each refusal. A hint offers only a command that the rules allow.

use super::{Conflict, Later, Part, Purpose, Recourse, Refusal, Right, Verb};
use crate::{
    model::{Code, Error, Report, Roles, Status, text::gist},
    wording::{Suggestion, workflow as say},
    workflow::{
        advice,
        readiness::{Obstacle, Standing},
        scope::GlobFlaw,
    },
};
use std::fmt;

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        use {Code::*, Refusal as R};
        match refusal {
            R::Invalid(error) => error,
            R::RoleRequired(purpose) => {
                RoleRequired.error(role_required(purpose), say::state_role())
            }
            R::NotAnIssue { id } => Forbidden.error(
                say::not_an_issue(id),
                say::name_the_issue(Suggestion::to("list")),
            ),
            R::WrongStatus { issue, verb } => {
                Forbidden.error(wrong_status(&issue, verb), way_on(&issue))
            }

            R::Held {
                issue,
                holder,
                recourse,
            } => {
                let message = match issue.claimed_at {
                    Some(at) => say::held_since(issue.handle(), holder, at),
                    None => say::held(issue.handle(), holder),
                };
                Held.error(message, recourse.hint(&issue))
            }
            R::NotOwner {
                issue,
                actor,
                right,
            } => {
                let message = match right {
                    Right::HandOff => say::cannot_hand_off(&issue.id, &issue.owner, actor),
                    Right::Unblock => say::cannot_unblock(&issue.id, &issue.owner, actor),
                    Right::Edit => say::cannot_edit(&issue.id, &issue.owner, actor),
                };
                Forbidden.error(message, say::ask_in_note(advice::note(&issue.id)))
            }
            R::AlreadyAssigned { issue, recourse } => Held.error(
                say::already_belongs(issue.handle(), issue.worker()),
                recourse.hint(&issue),
            ),
            R::AlreadyWaits { issue, recourse } => Forbidden.error(
                say::already_waits(&issue.id, &issue.owner),
                recourse.hint(&issue),
            ),
            R::AlreadyClaimed { issue } if issue.agent_id.is_none() => Held.error(
                say::claimed_by_twin(issue.handle(), issue.worker()),
                say::name_each_worker(),
            ),
            R::AlreadyClaimed { issue } => Held.error(
                say::already_claimed(issue.handle(), issue.worker()),
                say::carry_on(advice::show(&issue.id)),
            ),
            R::AssignedElsewhere { issue, recourse } => Held.error(
                say::assigned_to(issue.handle(), &issue.owner),
                recourse.hint(&issue),
            ),
            R::NothingToLand { id } => {
                Forbidden.error(say::nothing_to_land(&id), say::see_where(advice::show(&id)))
            }
            R::NotReady {
                id,
                obstacle: obstacle @ Obstacle::Dependency(_, Standing::Elsewhere),
            } => {
                let land = Suggestion::to("land").flag("all");
                let start = Suggestion::to("start").id(&id).option("as", "ROLE");
                NotReady.error(
                    say::not_ready(id, obstacle),
                    say::bring_the_work(land, start),
                )
            }
            R::NotReady { id, obstacle } => {
                let other = Suggestion::to("list").flag("ready");
                NotReady.error(say::not_ready(id, obstacle), say::find_other_work(other))
            }
            R::SameAsHolder { holder } => {
                Usage.error(say::same_as_holder(holder), say::add_own_name())
            }

            R::BlockNeverLifts { on, standing } => Forbidden.error(
                say::block_never_lifts(standing.describe(&on)),
                say::name_unfinished(),
            ),
            R::NotBlocked { issue } => Forbidden.error(
                say::not_blocked(&issue.id, issue.status),
                say::see_where(advice::show(&issue.id)),
            ),
            R::NeedsPerson { issue, question } => Forbidden.error(
                say::waits_for_person(&issue.id, gist(&question, 200)),
                say::person_answers(advice::unblock(&issue)),
            ),

            R::NothingToVerify { issue } => Forbidden.error(
                say::nothing_to_verify(&issue.id, issue.status),
                say::wait_until_resolved(Suggestion::to("wait").id(&issue.id)),
            ),
            R::AlreadyVerified { issue, by } => Forbidden.error(
                say::already_verified(&issue.id, by),
                say::reopen_if_wrong(advice::reopen(&issue)),
            ),
            R::NotVerifier {
                issue,
                actor,
                verifier,
                next,
            } => {
                let message = if issue.gate.is_some() {
                    say::gated(&issue.id)
                } else if actor == issue.owner {
                    say::own_work(&issue.id, actor)
                } else {
                    say::not_yours_to_verify(&issue.id, actor)
                };
                Forbidden.error(message, say::leave_to(verifier, next))
            }
            R::VerdictWithoutEvidence => {
                EvidenceRequired.error(say::verdict_needs_evidence(), say::add_what_you_saw())
            }
            R::StillActive { issue } => Forbidden.error(
                say::still_active(&issue.id, issue.status),
                say::add_what_you_found(advice::note(&issue.id)),
            ),
            R::NothingToDrop { issue } => {
                let hint = match issue.status {
                    Status::Archived => say::see_where(advice::show(&issue.id)),
                    _ => say::archive_finished(Suggestion::to("archive").flag("all")),
                };
                Forbidden.error(say::nothing_to_drop(&issue.id), hint)
            }
            R::OnlyMainDrops { id } => {
                Forbidden.error(say::only_main_drops(), say::say_why_drop(advice::note(&id)))
            }
            R::SupersedesItself { id } => {
                BadInput.error(say::supersedes_itself(id), say::name_successor())
            }
            R::Unfinished { issue } => Forbidden.error(
                say::only_verified_archived(&issue.id, issue.status),
                say::resolve_or_drop(advice::drop(&issue)),
            ),
            R::AlreadyArchived { id } => Forbidden.error(
                say::already_archived(id),
                say::see_what_is_left(Suggestion::to("list").option("status", Status::Resolved)),
            ),
            R::Unverified { id, verifier, next } => {
                Forbidden.error(say::awaits_verifier(id, verifier), next.to_string())
            }

            R::PosesAsCaptured { mark } => {
                BadInput.error(say::poses_as_captured(mark), say::reword_or_run())
            }
            R::RunFailed {
                command,
                ending,
                log,
            } => CheckFailed.error(say::run_failed(command, ending), say::see_log(log)),
            R::CheckNotRun {
                id,
                check,
                handover,
            } => EvidenceRequired.error(
                say::check_not_run(id, check),
                handover.map_or_else(say::run_checks, say::run_checks_or_hand_over),
            ),
            R::NoEvidence { id } => {
                EvidenceRequired.error(say::no_evidence(id), say::add_evidence())
            }

            R::Closed { issue } => Forbidden.error(
                say::only_main_edits_closed(&issue.id, issue.status),
                say::add_instead(advice::note(&issue.id)),
            ),
            R::NoChange { id } => BadInput.error(
                say::no_change(id),
                say::give_new_value(Suggestion::to("edit").flag("help")),
            ),
            R::NothingToJudge { id } => {
                Forbidden.error(say::nothing_to_judge(id), say::name_another_verifier())
            }
            R::ChecksLocked { id } => Forbidden.error(
                say::checks_locked(&id),
                say::say_what_is_wrong_with_checks(advice::note(&id)),
            ),
            R::Cycle { id, through } => {
                let message = match through {
                    Some(other) => say::wait_for_each_other(other, id),
                    None => say::waits_for_itself(id),
                };
                Forbidden.error(
                    message,
                    say::remove_dependency(Suggestion::to("edit").flag("help")),
                )
            }
            R::BadScope { glob, flaw } => {
                BadInput.error(bad_scope(&gist(&glob, 80), flaw), say::write_glob())
            }

            R::MainHasNoSeat => Forbidden.error(
                say::main_has_no_seat(),
                say::name_other_role(Suggestion::to("seat list")),
            ),
            R::NotYourSeat { role } => Forbidden.error(say::not_your_seat(role), say::ask_main()),
            R::SuccessorMismatch => Usage.error(say::successor_mismatch(), say::give_both()),
            R::SeatHoldsClaim {
                role,
                claim,
                status,
            } => {
                let next = Suggestion::to("assign")
                    .id(&claim)
                    .option("to", "ROLE")
                    .option("reason", "TEXT");
                Forbidden.error(
                    say::seat_holds_claim(role, claim, status),
                    say::move_work_first(advice::by_main(next)),
                )
            }

            R::Irreversible { id, step } => Forbidden.error(
                say::irreversible(step.word(), id),
                say::name_other_report(Suggestion::to("undo").id("ID")),
            ),
            R::BuiltOn { id, step, by } => {
                let why = match by {
                    Later::Step(later) => say::since_then(&later.actor, later.gist(100)),
                    Later::HandEdit => say::edited_by_hand(),
                    Later::Elsewhere(why) => why,
                };
                ChangedMeanwhile.error(
                    say::cannot_undo(step.version, &id, step.word(), why),
                    say::say_what_is_wrong(advice::note(&id)),
                )
            }

            R::PickedTwice => Usage.error(say::picked_twice(), say::give_each_an_id()),
            R::Namesakes { key } => MergeConflict.error(say::namesakes(key), ""),
            R::Conflicts(conflicts) => MergeConflict.error(lines(conflicts.iter()), ""),
            R::Unmerged { conflicts, command } => MergeConflict.error(
                say::unmerged(lines(conflicts.into_iter().map(Error::from))),
                say::pick_for_each(command.option("ours", "ID")),
            ),
            R::DuplicateId { path } => Duplicate.error(
                say::duplicate_id(path),
                say::remove_wrong_copy(Suggestion::to("validate")),
            ),
        }
    }
}

fn lines(items: impl Iterator<Item = impl ToString>) -> String {
    items
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join("\n")
}

fn role_required(purpose: Purpose) -> String {
    match purpose {
        Purpose::Claim => say::role_to_claim(),
        Purpose::Verify => say::role_to_verify(),
        Purpose::TakeFromOwner => say::role_to_take(),
        Purpose::Answer => say::role_to_answer(),
        Purpose::ChangeChecks => say::role_to_change_checks(),
    }
}

fn wrong_status(issue: &Report, verb: Verb) -> String {
    let fact = if issue.status == Status::Assigned && !issue.is_claimed() {
        say::is_unclaimed(&issue.id)
    } else {
        say::has_status(&issue.id, issue.status)
    };
    match verb {
        Verb::Assign => say::so_not_assigned(fact),
        Verb::Claim => say::so_not_claimed(fact),
        Verb::Release => say::so_not_released(fact),
        Verb::Block => say::so_not_blocked(fact),
        Verb::BlockAgain => say::so_not_blocked_again(fact),
        Verb::Unblock => say::so_not_unblocked(fact),
        Verb::Resolve => say::so_not_resolved(fact),
        Verb::ResolveAs(role) => say::so_not_resolved_by(fact, role),
        Verb::Attempt => say::so_not_attempted(fact),
        Verb::Verify => say::so_not_verified(fact),
        Verb::Brief => say::so_not_briefed(fact),
    }
}

/// The step that the issue's status does allow.
fn way_on(issue: &Report) -> String {
    match issue.status {
        Status::Assigned if issue.is_claimed() => say::see_where(advice::show(&issue.id)),
        Status::Open => say::claim_first(advice::claim(issue).option("as", "ROLE")),
        // A refusal has no settings, and `--as` also takes the full name of a role that they add.
        Status::Assigned => {
            say::claim_first(advice::claim(issue).by_role(&issue.owner, &Roles::default()))
        }
        Status::Blocked => say::unblock_first(advice::unblock(issue)),
        Status::Resolved | Status::Archived => say::work_again(advice::reopen(issue)),
    }
}

fn bad_scope(glob: &str, flaw: GlobFlaw) -> String {
    match flaw {
        GlobFlaw::Outside => say::scope_outside(glob),
        GlobFlaw::Unclosed(bracket) => say::scope_unclosed(glob, bracket),
        GlobFlaw::MoreAlternativesThan(limit) => say::scope_too_wide(glob, limit),
    }
}

impl Recourse {
    fn hint(self, issue: &Report) -> String {
        let note = advice::note(&issue.id);
        match self {
            Self::Note => say::add_note(note),
            Self::Identify(flags) => say::identify_or_note(flags, note),
            Self::TakeOver(next) => say::note_or_take_over(note, next),
            Self::Claim(next) => say::claim_it(next),
            Self::Unblock => say::unblock_first(advice::unblock(issue)),
            Self::Move(next) => say::to_move(next),
            Self::AskMainToMove(next) => say::main_can_move(next),
            Self::LeaveTo(role) => say::that_role_resolves(role),
        }
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |value: &str| gist(&value.trim().replace('\n', " ⏎ "), 300);
        f.write_str(&say::conflict(
            &self.subject,
            &self.part,
            line(&self.ours),
            line(&self.theirs),
        ))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Key(key) => format!("`{key}`"),
            Self::Status => say::its_status(),
            Self::Holder => say::its_holder(),
            Self::Proof => say::closed_without_new_proof(),
            Self::Description => say::the_description(),
            Self::Section(heading) => say::the_section(heading),
            Self::SeatNotes(role) => say::the_notes_of(role),
            Self::Text => say::its_text(),
            Self::TextAroundTable => say::text_around_table(),
            Self::Folder => say::its_folder(),
        })
    }
}
