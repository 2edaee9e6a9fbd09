use super::*;

const LESSON: &str = "Restart the worker after a config edit";

#[test]
fn a_heading_announces_lessons_by_its_words() {
    for heading in [
        "## Lessons",
        "# Lessons Learned",
        "### 3. Key takeaways 🎯",
        "## [14:05] Lessons from the outage",
        "## Codex Debugging — Critical Lesson",
        "## What I learned today",
        "## Learnings (evening)",
        "## TIL",
        "## Mistakes & Lessons",
        "## What went wrong",
        "## Lessons: deploy day",
        "## Lessons\n### Deploys",
        "Lessons\n-------",
        "**Lessons learned**",
        "Key lessons:",
        "## 经验总结",
        "## 💡 今日教訓",
        "## Erkenntnisse aus dem Ausfall",
        "## Lecciones aprendidas",
        "## Lições aprendidas",
        "## 今日の学び",
        "## Уроки дня",
    ] {
        assert_lessons(
            &format!("Worked.\n\n{heading}\n- {LESSON}\n\n# Shopping\n- Order more toner today"),
            &[LESSON],
        );
    }
}

#[test]
fn other_headings_do_not() {
    for heading in [
        "## Machine learning",
        "## Piano lesson",
        "## Lesson plan for Friday",
        "## Fixed the lesson parser bug",
        "## Edited tasks/lessons.md",
        "## Firewall rules",
        "## Learnings database upgrade",
        "## Updates and lessons\n### Lessons\n### Sheet updates",
        "## 工作经验",
        "## Lessons\n### Next steps",
        "## Lessons\n\n---\n",
    ] {
        assert_lessons(&format!("Worked.\n\n{heading}\n- {LESSON}"), &[]);
    }
}

#[test]
fn a_label_announces_a_lesson_anywhere() {
    for lead in [
        "Lesson: ",
        "- **Lesson learned:** ",
        "- 💡 **Key takeaway**: ",
        "- Captcha solver lesson: ",
        "- Lesson 2: ",
        "- Lesson (again): ",
        "- It failed at 14:05 — lesson: ",
        "- It failed, lesson: ",
        "- [LESSON] ",
        "- Note to self: ",
        "- Lesson:\n  - ",
        "**Lesson:**\n\n",
        "**Problem:** it hung\n**Lesson:** ",
        "- Outage\n  - Cause: old config\n  - Lesson: ",
        "### Lesson 1 — ",
        "| Event | Lesson |\n|---|---|\n| hang | ",
        "- 失败了。教训：",
        "- **Merke:** ",
        "- Вывод: ",
    ] {
        assert_lessons(&format!("{lead}{LESSON}"), &[LESSON]);
        assert!(!note(&format!("{lead}{LESSON}")).sightings[0].labelled_rule, "{lead}");
    }
    for lead in ["Rule: ", "- **New rule**: ", "- 规则：", "- Regel: "] {
        assert!(note(&format!("{lead}{LESSON}")).sightings[0].labelled_rule, "{lead}");
    }
    for lead in
        ["- Firewall rule: ", "- Machine learning: ", "- Piano lesson: ", "- `lesson:` ", "- Posted \"TIL: "]
    {
        assert_lessons(&format!("{lead}{LESSON}"), &[]);
    }
}

#[test]
fn an_entry_with_details_is_one_lesson() {
    for entry in [
        format!("- {LESSON}\n  - it kept the old port open\n  - took an hour to find"),
        format!("{LESSON}\n\nIt kept the old port open for an hour."),
        format!("### 1. {LESSON}\nIt kept the old port open."),
        format!(
            "### The port incident\n- Problem: the old port stayed open\n- Lesson: {LESSON}\n- Seen by the whole team"
        ),
        format!("- **Problem:** the old port stayed open\n- **Fix:** {LESSON}\n- Took about an hour"),
        format!(
            "### The port\n#### Why\n- The old one stayed open\n#### Fix\n- Rewrote the unit file\n- {LESSON}\n#### Damage\n- An hour was lost to it"
        ),
        format!("### Lesson: the port incident\n- It stayed open for long\n- {LESSON}"),
        format!("Two things went badly today.\n\n- {LESSON}"),
    ] {
        assert_lessons(&format!("## Lessons\n\n{entry}"), &[LESSON]);
    }
    let story = format!("## Lessons\n- **{LESSON}.** {}", "It kept the old port open. ".repeat(9));
    assert_lessons(&story, &[&format!("{LESSON}.")]);
}

#[test]
fn what_is_no_lesson_is_passed_over_with_a_reason() {
    for (item, reason) in [
        ("None.", Reason::Filler),
        ("Nothing notable happened in this session", Reason::Filler),
        ("No new lessons, it was a quiet day", Reason::Filler),
        ("There were no new lessons today", Reason::Filler),
        ("(to be filled in at night)", Reason::Filler),
        ("今日暂无新的教训", Reason::Filler),
        ("Heute nichts Neues gelernt", Reason::Filler),
        ("Nada nuevo por hoy", Reason::Filler),
        ("Ничего нового за сегодня", Reason::Filler),
        ("特になし", Reason::Filler),
        ("None created today. The system ran on its own", Reason::Filler),
        ("错误教训：无（今日没有用户交互）", Reason::Filler),
        ("Login outage: day 37, ongoing since April", Reason::Status),
        ("Karma 7732", Reason::Fragment),
        ("[x] Restart the worker tonight", Reason::Task),
        ("TODO: restart the worker tonight", Reason::Task),
        ("Why did the worker hang?", Reason::Question),
        ("✅ Blog post went out on time", Reason::Status),
        ("Updated MEMORY.md with the new findings", Reason::Status),
        ("fatal: not a git repository", Reason::ToolOutput),
        ("{\"status\": \"error\", \"hint\": \"you must log in\"}", Reason::ToolOutput),
        ("Root cause: the port was still open", Reason::Background),
    ] {
        let reading = note(&format!("## Lessons\n- {item}"));
        assert_eq!(reading.sightings, [], "{item}");
        assert_eq!(
            reading.passed_over.iter().map(|passed| (passed.line, passed.reason)).collect::<Vec<_>>(),
            [(Some(2), reason)],
            "{item}"
        );
    }
}

#[test]
fn a_lesson_may_open_like_filler() {
    for lesson in [
        "No new dependencies should go in without a review",
        "None of the mirrors keeps old tags",
        "Nothing is cached across runs",
    ] {
        assert_lessons(&format!("## Lessons\n- {lesson}"), &[lesson]);
    }
}

#[test]
fn reflections_count_only_where_they_give_advice() {
    assert_lessons(&format!("## Reflections\n- It was a long and busy day\n- {LESSON}"), &[LESSON]);
}

#[test]
fn so_do_the_takeaways_of_a_piece_of_research() {
    let text = format!("## Takeaways\n- The market is growing fast\n- {LESSON}");
    assert_eq!(dated("memory/2026-04-02_market-research.md", &text), [format!("2026-04-02 {LESSON}")]);
    assert_eq!(dated(NOTE, &text).len(), 2);
}

#[test]
fn mistakes_count_only_until_the_note_tags_its_lessons() {
    let mistakes = "## Mistakes\n- Sent the report without its data\n";
    assert_lessons(mistakes, &["Sent the report without its data"]);
    assert_lessons(&format!("{mistakes}\n## Later\n- [RULE] Open it first"), &["Open it first"]);
}

#[test]
fn the_configuration_adds_words() {
    let yaml = "headings: [Opit]\nlabels: ['Huomio:']\nfiller: [Ei mitään uutta]";
    let settings: Settings = serde_yaml::from_str(yaml).unwrap();
    let text = "## Päivän OPIT\n- Käynnistä palvelin aina uudelleen\n- Ei mita\u{308}a\u{308}n uutta tänään\n\n## Muu\nhuomio: testaa ennen kuin julkaiset";
    let found: Vec<_> =
        read(NOTE, text, &settings).sightings.into_iter().map(|sighting| sighting.line).collect();
    assert_eq!(found, [2, 6]);
    assert_eq!(note(text).sightings, []);
}

#[test]
fn a_login_among_lessons_is_not_one() {
    let advice = "Password: never put one in a URL";
    assert_lessons(&format!("## Lessons\n- Wiki creds: shop / plain words here\n- {advice}"), &[advice]);
    assert_lessons("## 教训\n- 后台账号：shop 和一些普通的字", &[]);
}

#[test]
fn other_list_markers_divide_lessons_too() {
    let lessons = ["发布前必须检查配置文件", "不要在周五晚上部署"];
    for [first, second] in
        [["1、", "2、"], ["①", "②"], ["（1）", "（2）"], ["一、", "二、"], ["・", "・"], ["– ", "– "]]
    {
        assert_lessons(&format!("## 教训\n{first}{}\n{second}{}", lessons[0], lessons[1]), &lessons);
    }
}

#[test]
fn a_dash_a_bare_line_and_a_summary_announce_lessons() {
    assert_lessons(&format!("Lesson learned — {LESSON}"), &[LESSON]);
    assert_lessons("Lesson - fractions and decimals with Tom", &[]);
    assert_lessons(&format!("Lessons learned\n- {LESSON}"), &[LESSON]);
    let folded = format!("<details><summary>Lessons learned</summary>\n\n- {LESSON}\n\n</details>");
    assert_eq!(dated(NOTE, &folded), [format!("2026-04-02 {LESSON}")]);
}

#[test]
fn a_dated_heading_below_an_incident_opens_another_entry() {
    let file = "# Lessons\n## Wrong host\n- What happened: seeded production\n- Prevention: Print the host first\n\n\
                ### 2026-03-07\n- Always pin the base image";
    assert_eq!(
        dated("tasks/lessons.md", file),
        ["- Print the host first", "2026-03-07 Always pin the base image"]
    );
}
