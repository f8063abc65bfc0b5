"""Calls, mail, payments and arrests, under headings that differ from file to file. All are invented."""

import gzip

import pytest

from tiefinder import InputError
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source
from tiefinder.loaders.records.refine import refine_together


@pytest.fixture
def read(tmp_path):
    def read(*lines, name="file.csv", **options):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return read_source(tmp_path / name, ReadOptions(**options))

    return read


def ids(tables, scope="Person"):
    return set(tables.entities["id"][tables.entities["scope"] == scope])


def facts(tables, *more):
    keys, rows = tables.entities["id"], tables.relationships.to_dict("records")
    return {(keys[r["from_entity"]], r["type"], keys[r["to_entity"]], *map(r.get, more)) for r in rows}


def watched(tables):
    return set(tables.entities["id"][tables.entities["watched"]]) if "watched" in tables.entities else set()


@pytest.mark.parametrize(
    ("rows", "numbers"),
    [
        (["+44 (0)7700 900001,07700-900002", "447700900002,00447700900001"], "+447700900001 +447700900002"),
        (["(202) 555-0101,202.555.0102", "12025550101,2025550102"], "+12025550101 +12025550102"),
        (["447700900001,07700900002", "07700900001,121"], "+447700900001 +447700900002 121"),
        (
            ["1000000001,447700900001", "11000000001,2025550101"],
            "1000000001 447700900001 11000000001 2025550101",
        ),
        (
            ["07700 900001,07700900002", "07700900001,+33612345678", "07700900003,07700900004"],
            "07700900001 07700900002 07700900003 07700900004 +33612345678",
        ),
    ],
)
def test_spellings_of_a_number_are_one_and_plain_ids_stay(read, rows, numbers):
    assert ids(read("caller,callee", *rows)) == set(numbers.split())


def test_without_a_sign_of_phones_no_key_is_one(read):
    keys = {"123-45-6789", "123456789", "0012025550101", "1e+05"}
    assert ids(read("source,target", "123-45-6789,123456789", "0012025550101,1e+05")) == keys


def test_the_country_comes_from_the_advice_or_from_another_file(read):
    lines = "caller,callee", "07700 900001,07700900002"
    alone, numbers = read(*lines), {"+447700900001", "+447700900002"}
    assert "--country GB" in " ".join(alone.notes)
    assert ids(read(*lines, country="gb")) == numbers
    refine_together([alone, read("caller,callee", "+447700900001,+33612345678")])
    assert (ids(alone), alone.country) == (numbers, "GB")
    assert alone.respelled["Person", "07700 900001"] == ("Person", "+447700900001")


@pytest.mark.parametrize("row", ["4.47911E+11,4.477E+11", "447911000000,447912000000", '"4,47911E+11",121'])
def test_rounded_numbers_are_refused(read, row):
    with pytest.raises(InputError, match=r"file.csv, row 2: a spreadsheet has rounded"):
        read("caller,callee", row)


def test_a_subscribers_record(read):
    tables = read(
        "MSISDN,Other Party,Direction,Call Date,Call Time,Service,IMEI,Text",
        "447700900001,07700 900002,Outgoing,13/03/2024,10:01,Voice,350000000000011,",
        "447700900001,+33612345678,Incoming,13/03/2024,11:01,SMS,350000000000011,secret",
        "447700900001,,Incoming,14/03/2024,11:01,Voice,350000000000011,",
        "447700900001,apn.example,,14/03/2024,12:01,GPRS,350000000000011,",
        "447700900001,Withheld,Incoming,14/03/2024,11:01,Voice,350000000000011,",
        "447700900001,+447700900002,Incoming,15/03/2024,11:01,Voice,3.5E+14,",
    )
    own, friend, abroad = "+447700900001", "+447700900002", "+33612345678"
    assert facts(tables) == {
        (own, "VOICE", friend),
        (friend, "VOICE", own),
        (abroad, "SMS", own),
        (own, "USED_HANDSET", "IMEI 350000000000011"),
    }
    assert (ids(tables), watched(tables)) == ({own, friend, abroad}, {own})
    assert "secret" not in tables.relationships.to_csv()
    assert str(tables.relationships["time"][0]) == "2024-03-13 10:01:00+00:00"


def test_those_who_call_a_subscriber_do_not_share_the_handset(read):
    rows = [f"+1202555010{a},+1202555010{b},49015420323751{c}" for a, b, c in ("128", "310", "418")]
    tables = read("Calling Number,Called Number,IMEI", *rows, "+12025550105,+12025550106,350000000000011")
    users = {(a, b) for a, type_, b in facts(tables) if type_ == "USED_HANDSET"}
    assert users == {("+12025550101", "IMEI 490154203237518"), ("+12025550105", "IMEI 350000000000011")}


def test_every_recipient_counts_once(read):
    tables = read(
        "sent,sender,recipients,bcc,content",
        '''2020-01-01,"""Quarrin, Y"" <Y@x.org>","['a@x.org', 'b@x.org']",A@x.org,secret''',
        "2020-01-02,a@x.org,O'Neil <o'neil@x.org>; y@x.org,,secret",
        "2020-01-03,=?utf-8?q?Zo=C3=AB?= <z@x.org>,undisclosed-recipients:;,a@x.org,secret",
        "2020-01-04,b@x.org,,z@x.org,secret",
    )
    pairs = [
        ("y", "a", 0.5),
        ("y", "b", 0.5),
        ("a", "o'neil", 0.5),
        ("a", "y", 0.5),
        ("z", "a", 1),
        ("b", "z", 1),
    ]
    tables.relationships["weight"] = tables.relationships["weight"].fillna(1)
    assert facts(tables, "weight") == {(f"{a}@x.org", "EMAILED", f"{b}@x.org", w) for a, b, w in pairs}
    assert len(tables.relationships) == len(pairs) and "content" not in tables.relationships
    assert set(tables.values["value"]) == {"Quarrin, Y", "O'Neil", "Zoë"}


def test_a_mailing_is_weak_even_with_a_row_for_each_recipient(read):
    rows = [f"m1,news@x.org,p{n}@x.org" for n in range(200)]
    tables = read("message-id,sender-address,recipient-address", *rows, "m2,p1@x.org,p2@x.org")
    assert tables.relationships["type"].value_counts().to_dict() == {"MASS_MAILED": 200, "EMAILED": 1}
    assert tables.relationships["weight"].sum() == pytest.approx(1)


def test_a_mailbox(tmp_path):
    opening = "From a@x.org Mon May 14 16:39:00 2001\n"
    first = (
        "Delivered-To: b@x.org\nMessage-ID: <1>\nFrom: A <A@x.org>\nTo: team: b@x.org,\n c@x.org;\n\nsecret\n"
    )
    second = (
        "From: b@x.org\nBcc: d@x.org\nDate: 2 Jan 2020 01:00 +0200\n\nsecret\nFrom here on\nTo: e@x.org\n"
    )
    path = tmp_path / "Inbox.gz"
    path.write_bytes(gzip.compress("\n".join(opening + each for each in (first, first, second)).encode()))
    tables = read_source(path)
    sent = {(a[0], b[0], str(time)[:16]) for a, _, b, time in facts(tables, "time")}
    assert sent == {
        ("a", "b", "2001-05-14 16:39"),
        ("a", "c", "2001-05-14 16:39"),
        ("b", "d", "2020-01-01 23:00"),
    }
    assert len(tables.relationships) == 3 and watched(tables) == {"b@x.org"}
    assert "secret" not in tables.relationships.to_csv() + tables.values.to_csv()


def test_payments_keep_amount_currency_and_direction(read):
    wires = read(
        "Value Date,Originator Name,Originator Account,Beneficiary Name,Amount,Type",
        '2024-01-01,Orla,GB1,"Acme, Inc.","£9,500.00",wire',
        "2024-01-02,ООО Ромашка,GB3,Teo Ba,USD 20,cash",
    )
    expected = {("Orla", "PAID", "Acme, Inc.", 9500, "GBP"), ("ООО Ромашка", "PAID", "Teo Ba", 20, "USD")}
    assert facts(wires, "amount", "currency") == expected and ids(wires) == {"Orla", "Teo Ba"}
    for lines in (
        ("Account;Counterparty;Amount (EUR)", "Orla;Tavi;-1.200,50", "Orla;Pia;300,00"),
        ("Account;Counterparty;Amount", "Orla;Tavi;(1.200,50 €)", "Orla;Pia;EUR 300"),
        ("Account,Counterparty,Debit,Credit,Ccy", "Orla,Tavi,1200.5,,eur", "Orla,Pia,,300,eur"),
        ("Account,Counterparty,Amount,Dr/Cr,Currency", "Orla,Tavi,1200.5,DR,EUR", "Orla,Pia,300,CR,EUR"),
    ):
        expected = {("Orla", "PAID", "Tavi", 1200.5, "EUR"), ("Pia", "PAID", "Orla", 300, "EUR")}
        assert facts(read(*lines), "amount", "currency") == expected


@pytest.mark.parametrize(
    ("persons", "companies"),
    [
        (
            ["Maria de Sa", "MARIA DE SA", "Li As", "Ann Teo", "Al Ba"],
            ["Nordvik AS", "Kestrel S.A.", "Ul Sp. z o.o."],
        ),
        (["Smith AB", "Berg AS", "Lorne T"], ["Kestrel Ltd"]),
        (["Venmoor O.T.", "Ivanov S.A."], ["KESTREL LTD", "Tessel GmbH & Co. KG", "Quarrin (Pty) Ltd."]),
    ],
)
def test_a_legal_form_makes_a_company_and_a_surname_does_not(read, persons, companies):
    lines = ["source,target", *(f"Orla,{name}" for name in persons + companies)]
    tables = read(*lines)
    assert ids(tables, "Organization") == set(companies)
    assert {type_ for _, type_, end in facts(tables) if end in companies} == {"LINKED_TO"}
    assert not ids(read(*lines, to_type="Person"), "Organization")


def test_under_a_heading_for_people_two_capitals_are_initials(read):
    assert not ids(read("from_author,to_author", "Smith AB,Orla Venmoor", "Berg AS,Al Ba"), "Organization")


def test_a_lone_surname_with_initials_is_a_person(read):
    assert not ids(read("id,name", "1,Orla Venmoor", "2,Smith AB"), "Organization")
    assert ids(read("id,name", "1,Orla Venmoor", "2,Tern Isle Trading AB"), "Organization") == {"2"}


def test_only_suspects_are_suspects(read):
    roles = [
        "Offender",
        "Arrested",
        "Witness",
        "Suspect/Victim",
        "Suspect (eliminated)",
        "Parent of suspect",
        "",
    ]
    tables = read(
        "Crime Ref,Offence,Nominal ID,Involvement", *(f"C1,theft,N{n},{r}" for n, r in enumerate(roles))
    )
    parts = ["SUSPECT", "SUSPECT", "WITNESS", "VICTIM", "NAMED", "NAMED", "NAMED"]
    assert facts(tables) == {(f"N{n}", f"{part}_IN", "C1") for n, part in enumerate(parts)}
    wide = read("incident,suspect 1,suspect 2,victim", "I1,A,B,V", "I2,A,,W")
    assert facts(wide) == {("A", "SUSPECT_IN", "I1"), ("B", "SUSPECT_IN", "I1"), ("A", "SUSPECT_IN", "I2")}
    assert facts(read("case_number,name", "1,A", name="arrests.csv")) == {("A", "SUSPECT_IN", "1")}
    assert facts(read("victim,offender", "V,A", "W,A")) == {("A", "OFFENDED_AGAINST", each) for each in "VW"}


def test_placeholders_are_nobody_and_names_like_them_are_somebody(read):
    nobody = ["N/A", "NA", "nan", "Unknown", "[withheld]", "THE BEARER", "Bearer 2", "?", "not known"]
    somebody = ["Na", "Nan", "Unknown Male 1", "Ann Bearer", "Null"]
    tables = read("source,target", *(f"Orla Venmoor,{name}" for name in nobody + somebody))
    assert ids(tables) == {"Orla Venmoor", *somebody}
    assert f"Facts left out for that: {len(nobody)}." in " ".join(tables.notes)
    assert "NA" in ids(read("source,target", "JB,NA", "TK,JB"))


def test_a_bearer_with_an_id_leaves_every_file(read):
    nodes, ties = read("id,name", "1,Orla", "2,EL PORTADOR", "3,Unknown"), read("source,target", "1,2", "1,3")
    refine_together([nodes, ties])
    assert ids(nodes) == ids(ties) == {"1", "3"}


@pytest.mark.parametrize(
    "lines",
    [
        ("name,contact,account,amount", "Ann,x,A1,5", "Bo,y,A2,6"),
        ("name,source,contact_phone", "Ann,web,+447700900001", "Bo,web,+447700900002"),
        ("name,age,offence,status", "Ann,30,s.18 assault,arrested", "Bo,40,s.18 assault,arrested"),
        ("name,age,case_id", "Ann,30,K1", "Bo,40,K1"),
    ],
)
def test_a_table_of_people_is_no_log(read, lines):
    tables = read(*lines, name="suspects.csv")
    assert ids(tables) == {"Ann", "Bo"} and tables.relationships.empty


def test_ids_padded_with_zeros_are_not_dialled_abroad(read):
    keys = {"00000012", "00123456", "000000004412"}
    assert ids(read("caller,callee", "00000012,00123456", "00123456,000000004412")) == keys


def test_originating_and_terminating_numbers_make_a_log(read):
    tables = read("Date,Originating Number,Terminating Number", "2020-01-13,+12025550101,+12025550102")
    assert facts(tables) == {("+12025550101", "KNOWS", "+12025550102")}


def test_cash_is_nobody_only_in_payments(read):
    assert ids(read("payer,payee,amount", "Ann,Cash,5", "Bo,Cash,6", "Ann,Bo,7")) == {"Ann", "Bo"}
    assert "Cash" in ids(read("source,target", "Ann,Cash"))


def test_a_company_that_owns_another_is_no_person(read):
    tables = read("Shareholder,Company,Percent", "Ann,Skua,50", "Tern,Skua,50", "Bo,Tern,90", "Skua,Tern,10")
    assert (ids(tables), ids(tables, "Organization")) == ({"Ann", "Bo"}, {"Skua", "Tern"})


def test_people_in_an_incident_may_be_named_in_two_columns(read):
    tables = read("Case No,Last Name,First Name,Role", "7,Lee,Ann,Suspect", "7,Lee,Bo,Victim")
    assert facts(tables) == {("Ann | Lee", "SUSPECT_IN", "7"), ("Bo | Lee", "VICTIM_IN", "7")}
    assert set(tables.entities["name"].dropna()) == {"Ann Lee", "Bo Lee"}
