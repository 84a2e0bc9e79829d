-- Opens a file, looks at its first error as a user would, and writes what it saw as JSON.
local file, writers_file, report = arg[1], arg[2], arg[3]

local function wait_for(what, condition)
  assert(vim.wait(90000, condition, 20), "timed out waiting for " .. what)
end

local function errors(buffer)
  return vim.diagnostic.get(buffer or 0, { severity = vim.diagnostic.severity.ERROR })
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

vim.cmd.edit(file)
wait_for("an error", function() return #errors() > 0 end)
local seen = { errors = {} }
for index, found in ipairs(errors()) do
  local line = vim.fn.getline(found.lnum + 1)
  seen.errors[index] = { source = found.source, code = found.code, text = line:sub(found.col + 1, found.end_col) }
end

local state = vim.api.nvim_get_current_buf()
vim.cmd.edit(writers_file)
wait_for("each write to be marked once", function() return #errors() == 2 end)
vim.cmd("%s/notes: \\[\\.\\.\\./doubts: [.../")
wait_for("an unsaved edit to remove the error", function() return #errors(state) == 0 end)
vim.cmd.undo()
vim.cmd.buffer(state)
wait_for("the error to come back, once", function() return #errors() == 1 end)

vim.api.nvim_win_set_cursor(0, { errors()[1].lnum + 1, errors()[1].col })
vim.lsp.buf.hover()
wait_for("the hover", function() return vim.b.lsp_floating_preview ~= nil end)
seen.hover = text_of(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))

vim.ui.select = function(items, _, choose)
  seen.fix = items[1].action.title
  choose(items[1], 1)
end
vim.lsp.buf.code_action()
wait_for("the fix to remove the error", function() return seen.fix and #errors() == 0 end)
vim.cmd.wall()

vim.fn.writefile({ vim.json.encode(seen) }, report)
