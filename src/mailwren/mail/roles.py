"""What a folder is for, judged by the names that mail programs use in the major languages."""

import re
import unicodedata
from enum import StrEnum


class Role(StrEnum):
    INBOX = "inbox"
    SENT = "sent"
    DRAFTS = "drafts"
    TRASH = "trash"
    JUNK = "junk"
    ARCHIVE = "archive"
    VIRTUAL = "virtual"
    TOPIC = "topic"


# Their mail is not sent either, but they are no place for a draft: a mail program sends what lies in an outbox.
_UNSENT = """templates, outbox, unsent messages, postausgang, boîte d'envoi, bandeja de salida, posta in uscita,
    исходящие, 发件箱, 보낼편지함"""
_USUAL_NAMES = {
    Role.INBOX: """inbox, posteingang, boîte de réception, courrier entrant, bandeja de entrada, recibidos,
        posta in arrivo, caixa de entrada, postvak in, inkorg, inkorgen, indbakke, innboks, saapuneet, odebrane,
        skrzynka odbiorcza, gelen kutusu, входящие, 收件箱, 收件匣, 受信トレイ, 受信箱, 받은편지함, 받은메일함""",
    Role.SENT: """sent, sent items, sent mail, sent messages, gesendet, gesendete elemente, gesendete objekte,
        gesendete nachrichten, envoyés, éléments envoyés, messages envoyés, enviados, elementos enviados,
        itens enviados, e-mails enviados, inviati, posta inviata, verzonden, verzonden items, verzonden berichten,
        skickat, sendt, sendt post, lähetetyt, wysłane, elementy wysłane, gönderilmiş öğeler, отправленные, 已发送,
        已发送邮件, 已发邮件, 寄件備份, 送信済み, 送信済みアイテム, 送信済みメール, 送信済みトレイ, 보낸편지함,
        보낸메일함""",
    Role.DRAFTS: f"""drafts, draft, entwürfe, entwurf, brouillons, borradores, bozze, rascunhos, concepten, utkast,
        kladder, luonnokset, wersje robocze, taslaklar, черновики, 草稿, 草稿箱, 草稿夹, 下書き, 임시보관함,
        {_UNSENT}""",
    Role.TRASH: """trash, bin, deleted, deleted items, deleted messages, papierkorb, gelöscht, gelöschte elemente,
        gelöschte objekte, corbeille, éléments supprimés, papelera, elementos eliminados, cestino, posta eliminata,
        lixeira, itens excluídos, prullenbak, verwijderde items, papperskorg, papperskorgen, papirkurv, roskakori,
        kosz, elementy usunięte, çöp kutusu, корзина, удаленные, удалённые, 已删除, 已删除邮件, 废纸篓, 垃圾桶,
        ゴミ箱, ごみ箱, 削除済みアイテム, 휴지통, 지운편지함""",
    Role.JUNK: """junk, spam, junk mail, junk e-mail, bulk, bulk mail, spamverdacht, unerwünscht,
        courrier indésirable, indésirables, pourriel, correo no deseado, posta indesiderata, lixo eletrônico,
        ongewenste e-mail, skräppost, uønsket post, roskaposti, wiadomości-śmieci, спам, нежелательная почта,
        垃圾邮件, 垃圾箱, 垃圾郵件, 迷惑メール, 스팸, 스팸함, 스팸메일함, 스팸편지함, 정크 메일""",
    Role.ARCHIVE: """archive, archives, archived, all mail, all mail including spam and trash, archiv, archiviert,
        alle nachrichten, archivés, tous les messages, archivo, archivados, archivio, archiviati, arquivo morto,
        arquivados, archief, gearchiveerd, arkiv, arkisto, archiwum, arşiv, архив, вся почта, 归档, 存档, 已归档,
        所有邮件, 封存, アーカイブ, アーカイブ済み, すべてのメール, 보관함, 보관됨, 전체보관함""",
}
# Exchange and others show these beside the mail.
_NOT_MAIL = """calendar, kalender, calendrier, calendario, calendário, agenda, kalenteri, kalendarz, takvim, календарь,
    日历, 行事曆, 予定表, 일정, contacts, suggested contacts, kontakte, contactos, contatti, contatos, contactpersonen,
    kontakter, yhteystiedot, kontakty, kişiler, контакты, 联系人, 連絡人, 連絡先, 연락처, tasks, aufgaben, tâches,
    tareas, attività, tarefas, taken, uppgifter, opgaver, oppgaver, tehtävät, zadania, görevler, задачи, 任务, タスク,
    작업, notes, notizen, notas, note, anotações, notities, anteckningar, noter, notater, muistiinpanot, notatki,
    notlar, заметки, 便笺, 記事, メモ, 메모, journal, diario, diário, logboek, dziennik, дневник, 日记, ジャーナル,
    업무 일지, outbox, postausgang, boîte d'envoi, bandeja de salida, posta in uscita, caixa de saída, postvak uit,
    utkorg, udbakke, utboks, lähtevät, skrzynka nadawcza, giden kutusu, исходящие, 发件箱, 寄件匣, 送信トレイ,
    보낼편지함, sync issues, synchronisierungsprobleme, problèmes de synchronisation, problemas de sincronización,
    problemi di sincronizzazione, problemas de sincronização, synchronisatieproblemen, synkroniseringsproblem,
    problemy z synchronizacją, ошибки синхронизации, 同步问题, 同期の問題, 동기화 문제, snoozed, zurückgestellt,
    pospuestos, posticipati, adiados, отложенные, 已延后, スヌーズ中, scheduled, conversation history,
    verlauf der unterhaltung, historique des conversations, historial de conversaciones, rss feeds, rss subscriptions,
    other users, shared folders, public folders, öffentliche ordner, dossiers publics, carpetas públicas"""
_NAMESPACE = re.compile(r"^(?:inbox|\[gmail\]|\[google mail\])[./](?=.)", re.IGNORECASE)
_PERIOD = re.compile(r"[\s._/-]*(?:19|20)\d\d(?:[\s._/-]+(?:q?\d\d?|(?:19|20)\d\d))*$", re.IGNORECASE)
_GMAIL_VIEW = re.compile(r"\[(?:gmail|google mail)\][./]", re.IGNORECASE)


def plain_name(name: str) -> str:
    """A folder name without the case, spacing and Unicode form in which programs differ."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFC", name).casefold())


_ROLE_OF_NAME = {plain_name(name): role for role, names in _USUAL_NAMES.items() for name in names.split(",")}
_NOT_MAIL_NAMES = frozenset(map(plain_name, _NOT_MAIL.split(",")))


def holds_no_mail(name: str) -> bool:
    """Whether a server's folder is, or lies in, one of those that are not for the owner's mail.

    >>> holds_no_mail("Kalender/Geburtstage"), holds_no_mail("Work/Notes")
    (True, False)
    """
    return plain_name(name.partition("/")[0]) in _NOT_MAIL_NAMES


def takes_drafts(name: str) -> bool:
    """Of a folder with the role of drafts.

    >>> takes_drafts("INBOX/Entwürfe"), takes_drafts("INBOX/Outbox")
    (True, False)
    """
    return set(map(plain_name, _UNSENT.split(","))).isdisjoint(map(plain_name, re.split(r"[./]", name)))


def role_by_name(name: str) -> Role:
    """The role that a folder's name suggests.

    >>> [role_by_name(name).value for name in ("INBOX/Gesendet", "Archives/2024", "Archive/Tax", "Trash/Tax")]
    ['sent', 'archive', 'topic', 'trash']
    """
    within = _NAMESPACE.sub("", name)
    if role := _ROLE_OF_NAME.get(plain_name(within)):
        return role
    if role := _ROLE_OF_NAME.get(plain_name(_PERIOD.sub("", within))):
        return Role.ARCHIVE if role is Role.INBOX else role
    parent = _ROLE_OF_NAME.get(plain_name(re.split(r"[./]", within)[0]))
    if parent in (Role.SENT, Role.DRAFTS, Role.TRASH, Role.JUNK):
        return parent
    # Whatever else Gmail keeps under its own prefix is a view, such as Starred or Important.
    return Role.VIRTUAL if _GMAIL_VIEW.match(name) else Role.TOPIC
