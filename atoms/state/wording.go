package state

import (
	"strings"
	"unicode"

	"github.com/structural-compression/continuum/internal/text"
)

// The words by which the result of a tool that is not known is judged.
var (
	// successes confirm whatever else a sentence holds, unless that is a doubt.
	successes = text.NewVocabulary(`success successful successfully succeeded erfolgreich succès éxito exitosamente correctamente
		sucesso successo успешно 成功 完成 完了 성공 완료 已更 已写 已寫 已创 已創 已建 已修 已保 已儲 已替 已应 已删 已刪 已编 已編`)
	// completions confirm only among fillers: "was modified by another process" does not.
	completions = text.NewVocabulary(`ok okay done true complete completed updated created edited modified changed replaced applied
		patched wrote written saved overwritten overwrote inserted appended added made deleted removed moved renamed aktualisiert
		gespeichert geändert erstellt modifié enregistré créé jour actualizado guardado modificado creado atualizado salvo criado
		aggiornato salvato обновлён обновлен сохранён сохранен изменён изменен`)
	fillers = text.NewVocabulary(`the a an all your this new following file files has have been was were is are now to in into at of on
		for and with from as requested edit edits change changes patch diff hunk hunks block blocks text string content contents line
		lines byte bytes character characters chars occurrence occurrences replacement replacements cell notebook disk cleanly operation
		command write update result status output one s die datei wurde le fichier a été mis à el archivo se ha sido o arquivo foi il è
		stato файл был`)
	doubts = text.NewVocabulary(`false fail fails failed failure error errors unable unsuccessful unsuccessfully skipped rejected denied
		refused blocked aborted cancelled canceled would will could should must if once until unless since before pending awaiting
		queued scheduled submitted staged draft review approval preview previewed dry simulated simulation validated proposed proposal
		already unchanged identical partial partially conflict conflicts but however another externally timed timeout 0 zero fehler
		fehlgeschlagen ohne échec erreur sans aucun aucune sin falló sem erro non errore ошибка без`)
	// undoings take back a success, wherever in a short result they stand.
	undoings = text.NewVocabulary(`rolled_back rolling_back reverted undone discarded unchanged not_applied not_saved not_written
		not_modified not_changed not_persisted not_be not_been not_yet no_changes no_change no_edits no_files no_matches no_replacements
		nothing_was nothing_to nothing_changed 0_replacements 0_changes 0_files 0_occurrences dry_run preview_only failed_to
		write_failed permission_denied awaiting pending_approval 回滚 回滾 撤销 撤銷`)
	// refusals say that a call was not carried out.
	refusals = text.NewVocabulary(`blocked denied rejected refused declined disallowed forbidden not_allowed not_permitted not_approved
		not_executed not_run requires_approval needs_approval awaiting_approval user_cancelled user_canceled was_cancelled
		abgelehnt verweigert refusé refusée denegado rechazado negado отклонена отказано 拒绝 拒絕 拒否 거부`)
	errorOpenings = text.NewVocabulary(`error errors failed failure fatal could_not couldn't cannot can't unable_to permission_denied
		access_denied no_such exception traceback string_to no_replacement invalid unauthorized forbidden insufficient declined rejected
		fehler erreur échec erro errore ошибка 错误 失败 錯誤 失敗 无法 無法 エラ 오류`)
	failures = text.NewVocabulary(`failed unsuccessful card_declined payment_declined permission_denied access_denied could_not
		 fehlgeschlagen échoué falló 失败 失敗 실패`)
)

// negatingMarks are the characters and endings that deny or defer in scripts without spaces.
var negatingMarks = []string{
	"未", "不", "没", "沒", "无", "無", "失", "错", "錯", "否", "待", "将", "將", "预", "預", "其他", "外部",
	"ません", "ない", "なかっ", "エラー", "않", "못", "실패", "오류",
}

// opening returns the start of a result, in which its verdict is looked for.
func opening(result string) string {
	const reach = 300 // bytes
	return strings.TrimSpace(text.Head(result, reach))
}

// claimOf returns the first sentence of a result, without the paths and the quoted text,
// which may hold any word.
func claimOf(result string) string {
	claim := text.FirstLine(opening(result))
	for _, end := range []string{". ", "。", " (file state "} {
		claim, _, _ = strings.Cut(claim, end)
	}
	var kept strings.Builder
	quoted := false
	for word := range strings.FieldsSeq(claim) {
		bare := strings.TrimRight(word, ".:,!)")
		quoted = quoted || strings.IndexAny(word, "'\"`") == 0
		if !quoted && (!strings.ContainsAny(bare, `/\.`) || strings.ContainsFunc(bare, isIdeograph)) {
			kept.WriteString(word + " ")
		}
		quoted = quoted && strings.LastIndexAny(bare, "'\"`") != len(bare)-1
	}
	return harmless.Replace(kept.String())
}

// harmless drops the phrases that only sound like doubts.
var harmless = strings.NewReplacer("no errors", "", "without errors", "", "0 errors", "", "0 deletions", "", "0 insertions", "")

func isIdeograph(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hangul)
}

// raisesDoubt reports whether a claim denies, defers or qualifies.
func raisesDoubt(claim string) bool {
	return text.Negations.In(claim) || doubts.In(claim) || refusals.In(claim) || text.ContainsAny(claim, negatingMarks...)
}

// assertsSuccess reports whether a claim, if it raises no doubt, says that work was done.
func assertsSuccess(claim string) bool {
	if successes.In(claim) || text.ContainsAny(claim, "更新しました", "保存しました", "作成しました") {
		return true
	}
	for word := range text.Words(claim) {
		if key := text.KeyOf(word); !completions.Has(key) && !fillers.Has(key) && !isNumber(word) {
			return false
		}
	}
	return completions.In(claim)
}

// confirms reports whether a result opens by saying that all went well.
func confirms(result string) bool {
	claim := claimOf(result)
	return assertsSuccess(claim) && !raisesDoubt(claim)
}

// refuses reports whether a result opens by saying that its call was not carried out. A line
// that starts with a path is a program's.
func refuses(result string) bool {
	line := text.FirstLine(opening(result))
	return refusals.In(line) && !text.IsAbsolute(line) && refusals.In(claimOf(line))
}

// reportsError reports whether a result opens as an error does. "Error report sent" does not.
func reportsError(result string) bool {
	head := opening(result)
	if fields, isObject := fieldsOf(result); isObject {
		return fields.failed(nil)
	}
	label, _, isLabelled := strings.Cut(text.FirstLine(head), ":")
	if isLabelled && !strings.Contains(label, " ") && (strings.HasSuffix(label, "Error") || strings.HasSuffix(label, "Exception")) {
		return true
	}
	if !errorOpenings.Opens(head) {
		isAmbiguous := strings.HasPrefix(head, "Found ") && strings.Contains(head, " matches of the string to replace")
		return strings.HasPrefix(head, "apply_patch verification failed") || isAmbiguous
	}
	label, _, _ = strings.Cut(claimOf(head), ":")
	label, _, _ = strings.Cut(label, " to ") // what follows it in "Failed to …" was not done
	return text.Negations.In(label) || !isReceipt(label)
}

var receipts = text.NewVocabulary("sent filed logged recorded posted queued requeued retried cleared resolved reported marked")

// isReceipt reports whether a claim names something that was done.
func isReceipt(claim string) bool {
	return receipts.In(claim) || completions.In(claim) || successes.In(claim)
}
