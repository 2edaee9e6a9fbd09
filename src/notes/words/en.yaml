# Words are matched whole and in any letter case. One that ends in * also matches longer words.

# Name lessons, in a heading or as a label, also after a topic: "Deploy lesson".
lessons: [lesson, lessons, lesson learned, lessons learned, lessons learnt, lesson learnt, learnings, key learning,
  takeaway, takeaways, take-aways, gotcha, gotchas, pitfall, pitfalls, lesson candidates]
# Make any heading that has them a list of lessons.
headings: [what i learned, what we learned, things i learned, things learned, learned today, today i learned,
  what i learnt, for next time, do differently, notes to self, note to self, things to remember, things to avoid]
# Name a lesson only on their own or with a qualifier: "Learning:", but not "Machine learning:".
labels: [learning, learned, learnt, til, note to self, next time, for next time, going forward, in future, moral,
  prevention, prevention rule, rule of thumb, what i learned]
# As labels, and the lesson is meant as a rule.
rules: [rule, rules]
# Head a list of mistakes. These are lessons unless the note has tagged ones.
mistakes: [mistake, mistakes, what went wrong, what i missed, corrections, blunders]
# Name mistakes only beside a word for lessons: "Errors / Lessons".
failures: [error, errors, failure, failures, slip-ups, mishaps, incidents]
# Head a list in which only advice is a lesson.
reflections: [reflection, reflections, retrospective, retro, post-mortem, postmortem, to improve, best practices]
# May stand beside a label without changing its sense.
qualifiers: [key, new, main, big, biggest, important, critical, core, hard, golden, general, standing, permanent,
  recurring, process, meta, my, our, the, a, one, two, three, also, another, today, today's, recorded, added, noted,
  made, so far, yet, real, actual, top, quick, for, future, and, suggested, proposed]
# In a heading, these may follow the word that names lessons: "Lessons from the outage".
connectives: [from, for, of, on, about, and, to, in, this, i, we, after, during, summary, log]
# A heading or label with one of these is about something else.
unrelated: [lesson plan, lesson plans, piano, guitar, violin, swimming, driving, tennis, spanish lesson,
  french lesson, english lesson, german lesson, japanese lesson, music lesson, dance lesson, takeaway order,
  research, paper, article, podcast, book, lecture, course, meeting takeaways]
# Name the parts of an entry that are not its lesson.
background: [context, background, problem, issue, symptom, symptoms, cause, root cause, what happened, why, reason,
  impact, result, outcome, status, severity, priority, area, source, sources, evidence, example, examples, details,
  metadata, related, see also, references, links, files, tags, timeline, trigger, error, time, commit,
  status definitions, legend, format, template, how to use, how to use this file, usage, categories, areas,
  statuses, index, contents, table of contents, stats, statistics, what worked, what went well, wins, same as]
# Name what was done about it, which is a lesson if it gives advice.
remedies: [fix, solution, correction, resolution, workaround, action, guidance, correct approach, do instead,
  what to do instead]
# Name an entry's date.
dates: [date, logged, when, added, recorded]
# Name the lesson of a .learnings entry.
summaries: [summary]
# Name the lesson of a file in docs/solutions.
prevention: [prevention, preventing, how to prevent, how to avoid]
# A heading or lead-in with one of these quotes earlier notes.
requoted: [light sleep, rem sleep, dream diary, promoted from short-term memory, possible lasting truths,
  yesterday's note, yesterday's notes, earlier notes, previous notes, copied from, quoted from, pending rules]
# A heading or lead-in with one of these looks back, so the lessons under it supply no day.
recaps: [yesterday's lesson*, yesterday's learning*, yesterday's review, yesterday's recap, yesterday recap,
  from yesterday, recap of yesterday, review of yesterday, previous lessons, earlier lessons, past lessons,
  existing lessons, lessons reviewed, lessons recap, carried over, carried forward, weekly review, weekly summary,
  week in review]
# In a note whose name has one of these, only advice is a lesson.
write_ups: [research, analysis, study, summary, report, comparison]
# A heading or field with one of these holds things to do, not lessons.
plans: [todo, todos, to-do, to do, next step, next steps, action items, follow-up, follow-ups, tomorrow, open items]
# Beside a tag, these show that the tag is only being talked about.
mentions: [the, a, an, as, with, or, and, is, tag, tags, tagged, entry, entries, line, lines, item, items, promoted,
  proposed, approved, rejected, retired, queued, pending, e.g, example, format]
# No lesson when the item is only this.
empty: [none, n/a, na, nil, nothing, tbd, todo, no, placeholder]
# No lesson when the item starts with this, unless it goes on to give advice.
filler: [nothing new to record, nothing to record, nothing to report, nothing to add,
  nothing new, nothing to, nothing notable, nothing significant, nothing major, nothing much, nothing today,
  nothing worth, nothing of note, nothing special, nothing learned, nothing yet, nothing this, nothing went wrong,
  none today, none so far, none yet, none this, none recorded, none identified, none noted,
  none new, none created, none logged, none added, none needed, none captured, no new, no lesson*,
  no learning*, no mistake*, no issues, no errors today, no incidents, no notable, no significant, no major,
  no changes, no updates, no entries, not applicable, quiet day, routine day, all good, all quiet, all systems,
  business as usual, same as yesterday, same as above, as above, see above, see below, to be added, to be filled,
  to be determined, last updated, last modified, updated at, generated by, generated at, auto-generated,
  written by, logged at, end of day, end of log, end of session, add lessons, add your, add entries, your lesson,
  there were no new, there are no new, there was nothing, there is nothing new, one-line description, brief description]
# An item that starts with one of these goes on from the one before it.
continuations: [or else, or use, and then, this also, this specifically]
# Before a colon, these announce a login, which must not be quoted in a proposal.
credentials: [creds, credentials, password, passphrase, login, pin code]
# An item that starts with one of these says how things are, not what to do.
statements: [a, an, the, this, these, we, it, our, there]
# An item that starts with one of these, and gives no advice, reports work.
status: [added, updated, created, completed, finished, done, deployed, merged, shipped, published, posted, wrote,
  saved, logged, recorded, documented, committed, pushed, implemented, built, reviewed, distilled, captured, see,
  todo, total, next, ran, sent, replaced, flagged, detected, installed, configured, tested, rewrote, continuing,
  cleared, disabled, enabled, removed, switched]
# So does one that has one of these anywhere.
progress: [ongoing, status unknown, still pending, still blocked, still waiting, needs investigation, manual review,
  human review, as expected, running smoothly, no action needed]
# Anywhere in an item, these give advice.
advice: [always, never, must, should, shouldn't, don't, do not, avoid, instead, need to, needs to, need an, have to, make sure,
  be sure, remember to, prefer, next time, from now on, going forward, rather than, better to, beware]
# At the start of a clause, these give advice.
imperatives: [use, check, verify, run, read, test, ask, keep, stop, set, add, pin, wait, confirm, write, treat, put,
  make, ensure, validate, start, look, prefer, pass, quote, commit, back up, restart, close, open, send, split, give,
  let, state, name, measure, search, try, trust, move, remove, delete, include, require, double-check, review, save,
  record, document, update, clear, compare, tell, report, build, fix, do, get, call, create, define, separate, assume,
  print, rerun, retry, inspect, reproduce, escape, sanitise, sanitize, limit, rotate, squash, rebase, mention, cite, explain]
