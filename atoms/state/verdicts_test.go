package state_test

import "testing"

func TestAnEditIsAppliedOnlyOnConfirmation(t *testing.T) {
	for want, results := range map[string][]string{
		"applied": {
			"ok", "Done.", "The file pump/valve.go has been updated successfully. No errors were found.", "File updated.",
			"Edit applied successfully.", "Wrote 212 bytes to pump/valve.go", "Applied 1 edit to pump/valve.go", "Changes saved.",
			"Successfully modified file: pump/valve.go (1 replacements).", "Success. Updated the following files:\nM pump/not/error.go",
			"The file pump/valve.go has been updated. All occurrences of 'not applied' were successfully replaced with 'x'.",
			"The file pump/valve.go has been edited. Here's the result of running `cat -n`:\n1 // no changes", "1 replacement made.",
			"The file pump/valve.go has been updated successfully. (note: it had not been read since it changed)",
			"File pump/valve.go updated with changes.", "Updated pump/valve.go (+3 -1)", "Patch applied with no errors",
			"Replaced 'cannot open' with 'will not open' in pump/valve.go", "[File: /srv/pump/valve.go (9 lines total)]\n1:package pump",
			"Datei erfolgreich aktualisiert.", "Le fichier a été mis à jour.", "Archivo guardado correctamente", "Файл успешно обновлён",
			"文件已更新", "修改成功：pump/valve.go", "ファイルを更新しました。", "파일 수정 완료",
			`{"success": true, "error": null}`, `{"ok":true,"errors":[]}`, `{"status":"ok"}`, `{"applied":true,"dry_run":false}`,
			`{"bytes_written": 40}`, `{"message":"File updated"}`, `{'success': True}`, `{"success":true,"diff":"-if failed {","skipped":0}`,
		},
		"unconfirmed": {
			"", "File not modified.", "Nothing was written.", "Patch unsuccessful.", "Done. No changes were made.", "OK, nothing to change",
			"File was modified by another process", "The file has been modified since it was read", "File changed on disk; read it again.",
			"Updated 0 files", "Patch applied partially: 1 of 2 hunks", "Edit queued; it is applied on approval", "Edit cancelled.",
			"The file is read-only and has to be created by root", "Would have updated pump/valve.go", "Changes saved as a draft",
			"Edit applied, then rolled back by the formatter.", "File updated.\nError: the disk is full", "Success: false",
			"The edit was blocked by a policy", "File last modified 3 seconds ago", "Successfully validated the patch", "Timed out",
			"Your proposed edit has introduced new syntax error(s).", "The user declined the change", "old_string matches 3 places",
			"--- a/valve.go\n+++ b/valve.go", "Datei wurde nicht aktualisiert", "Le fichier n'a pas été modifié", "No se ha guardado",
			"Файл не изменён", "修改未成功", "没有修改成功", "文件已被其他进程修改", "更新できませんでした", "수정이 완료되지 않았습니다",
			`{"applied": false}`, `{"success":true,"changed":false}`, `{"ok":true,"replacements":0}`, `{"status":"pending_approval"}`,
			`{"success":true,"message":"No changes made"}`, `{"status":"rejected"}`, `{"path":"updated.go"}`, `{"success":true,"cut`,
		},
		"failed": {
			"Error: no such file", "Failed to apply the patch", "Could not find the text; 2 files were updated before", "错误：找不到文件",
			"PermissionError: [Errno 13]", "<tool_use_error>String to replace not found</tool_use_error>", "Exit code: 1\nOutput:\nSuccess",
			"apply_patch verification failed: no context", `{"success":false}`, `{"error":{"code":5}}`, `{'ok': False}`,
		},
		"dry run":   {`{"success":true,"dryRun":true}`},
		"declined":  {"The user doesn't want to proceed with this tool use.", "PreToolUse:Edit hook error: frozen", "patch rejected by user"},
		"never ran": {"<tool_use_error>Sibling tool call errored</tool_use_error>"},
	} {
		for _, result := range results {
			c := begin().Call("edit_file", "path", "pump/valve.go", "old_string", "a", "new_string", "b").Result(result)
			expect(t, result, outcome(build(c), 0), want)
		}
	}
}

func TestThePathOfAnEditMayHoldAnyWord(t *testing.T) {
	for _, path := range []string{"error", "docs/will not fix.md", "Makefile", "e"} {
		c := begin().Call("Edit", "file_path", path, "new_string", "b").Result("The file " + path + " has been updated.")
		expect(t, path, outcome(build(c), 0), "applied")
	}
}

func TestADryRunChangesNothing(t *testing.T) {
	for _, args := range [][]string{{"dry_run", "True"}, {"preview", "true"}, {"mode", "dry-run"}, {"apply", "false"}, {"validateOnly", "1"}} {
		s := build(begin().Call("edit_file", append(args, "path", "a.go", "newText", "b")...).Result("Success"))
		expect(t, args, join(outcome(s, 0), describe(s, s.Files)), "dry run")
		s = build(begin().Call("pay_invoice", args...).Result("Paid"))
		expect(t, args, join(outcome(s, 0), flag("lasting", s.Steps[0].Lasting)), "dry run")
	}
}

func TestAnActionFailsOnlyIfItsResultSaysSo(t *testing.T) {
	for want, results := range map[string][]string{
		"failed": {
			"Error: no seats left", "Payment failed: no funds", "Card declined", "HTTP 402 Payment Required", "Unable to reach the bank",
			"The message could not be sent.", "ValueError: bad account", "Invalid account number", "支付失败", "Fehler: Konto gesperrt",
			`{"error":"no funds"}`, `{"id":7,"ok":false}`, `{"status":"declined"}`, `{"statusCode":500}`, `{"errors":[{"message":"x"}]}`,
			`{"result":"Error: closed"}`, `{"status":"FAILED"}`,
		},
		"": {
			"Sent", "Error report sent to the team", "Failed jobs requeued: 3", "Order marked as failed", "Sent 12, 0 failed", "Exit code 1",
			`{"id":"p1","error":null}`, `{"ok":true,"error":false,"errors":[]}`, `{"id":9,"previous":{"status":"failed"}}`, `{"status":201}`,
		},
		"timed out": {"Error: the request timed out", `{"error":"Gateway Timeout"}`},
		"declined":  {"The user doesn't want to proceed with this tool use."},
	} {
		for _, result := range results {
			expect(t, result, outcome(build(begin().Call("send_payment", "amount", "40").Result(result)), 0), want)
		}
	}
	s := build(begin().Call("set_job_status", "status", "failed").Result(`{"id":3,"status":"failed"}`))
	expect(t, "a status that was asked for", outcome(s, 0), "")
}
