-- Tests the plugin in the Neovim that runs this: GAINSAY=<server> nvim --clean -l run.lua [NAME]

local Editor = dofile(vim.fs.dirname(debug.getinfo(1, 'S').source:sub(2)) .. '/editor.lua')

local BITS = Editor.read('examples/bit-transmission.ispl'):gsub(', expect = %a+', '')
local FAILING = 'AG (acked -> K(Bob, acked))'
local HEARD = 'heard = zero if Alice.Action = send0'
local ACKED = 'acked = true if Bob.Action = ack'
local ON_SAVE = [[
  local settings = { gainsay = { verifyOnOpen = false, verifyWhileTyping = false } }
  vim.lsp.config('gainsay', { settings = settings })
]]

local passed, failed = 0, 0

local function test(name, options, body)
  if arg[1] and not name:find(arg[1], 1, true) then
    return
  end
  local editor = Editor.start(options)
  local is_ok, problem = pcall(function()
    body(editor)
    local messages = editor:messages()
    assert(not messages:find('stack traceback') and not messages:find('E%d+:'), messages)
  end)
  editor:quit()
  passed, failed = passed + (is_ok and 1 or 0), failed + (is_ok and 0 or 1)
  io.write(is_ok and 'ok   ' or 'FAIL ', name, '\n', is_ok and '' or problem .. '\n')
  io.flush()
end

-- Saving, unlike opening, gives a busy machine all the time it needs.
local function verify(editor, text)
  editor:open('spec.ispl', text)
  editor:wait_lua('vim.b.gainsay_status')
  editor:type(':write<CR>')
  editor:wait_lua([[vim.b.gainsay_status.state == 'failed']])
end

local function open_walk(editor)
  verify(editor, BITS)
  editor:type(':Gainsay open<CR>')
  editor:sees('Step 0 of 3')
end

test('from a typo to the line of a step', { init = ON_SAVE }, function(editor)
  editor:open('spec.ispl', (BITS:gsub('heard = nothing :', 'herd = nothing :')))
  editor:wait_lua('#vim.diagnostic.get(0, { severity = 1 }) == 1')
  editor:type(']d<C-w>d')
  editor:sees('did you mean `heard`?')
  editor:type('gra')
  editor:pick('heard')
  editor:lands_on('heard = nothing :')
  editor:wait_lua('#vim.diagnostic.get(0, { severity = 1 }) == 0')
  editor:type(':write<CR>G')
  editor:sees('✗ fails · ')
  editor:sees('✗ 2 hold, 1 fails')

  editor:find(FAILING)
  editor:run_lens()
  editor:sees('Step 0 of 3')
  editor:type('<Plug>(gainsay-next)')
  editor:lands_on(HEARD)
  editor:sees('Bob.heard = zero  was nothing')
  editor:sees('step 1 of 3')
  editor:sees('◀ step 1')
  editor:type('<Plug>(gainsay-next)')
  editor:lands_on(ACKED)
  editor:sees('◀ step 2')
  editor:stops_seeing('◀ step 1')
  editor:type('<Plug>(gainsay-previous)')
  editor:lands_on(HEARD)
  editor:type('2<Plug>(gainsay-goto)')
  editor:lands_on(ACKED)
  editor:type(':Gainsay close<CR>')
  editor:wait_lua([[vim.fn.winnr('$') == 1 and #vim.fn.getqflist() == 0]])
end)

test(
  'a verdict that comes long after an edit reaches its lens',
  { init = ON_SAVE },
  function(editor)
    verify(editor, BITS)
    editor:find('AF acked')
    editor:type('ccAG acked;<Esc>')
    editor:sees('stale · was: holds')
    editor:type(':write<CR>')
    editor:sees('✗ fails · at the start')
  end
)

test('the quickfix list and the step window follow each other', {}, function(editor)
  open_walk(editor)
  editor:type(']q')
  editor:sees('Step 1 of 3')
  editor:type('<C-w>wn')
  editor:sees('Step 2 of 3')
  editor:lands_on(ACKED)
  editor:wait_lua('vim.fn.getqflist({ idx = 0 }).idx == 3')
  editor:find('looks like step 2 to Bob')
  editor:type('<CR>')
  editor:sees('Alice.acked = false  was true')
  editor:type('q')
  editor:wait_lua([[vim.fn.winnr('$') == 1]])
end)

test('an edit moves the steps, and a change of meaning makes them stale', {}, function(editor)
  open_walk(editor)
  editor:type('ggO-- 🙂<CR><Esc>:Gainsay goto 2<CR>')
  editor:lands_on(ACKED)
  editor:wait_lua([[vim.fn.getqflist()[3].lnum == vim.fn.line('.')]])
  editor:type(':s/deliver/lose/<CR>')
  editor:sees('Stale: ')
  editor:type('u')
  editor:stops_seeing('Stale: ')
end)

test('a hover tells who knows what', {}, function(editor)
  verify(editor, BITS)
  editor:find('bit : {zero, one}')
  editor:wait('saw who can deduce the bit', function()
    editor:type('K')
    return editor:screen():find('sometimes')
  end)
end)

test('rename works after an emoji and with CRLF', {}, function(editor)
  verify(editor, ('-- 🙂\n' .. BITS):gsub('\n', '\r\n') .. '')
  editor:find('heard : {')
  editor:type([[:lua vim.lsp.buf.rename('got')<CR>]])
  editor:wait_lua([[vim.fn.search('Bob.got = nothing', 'n') > 0]])
  editor:wait_lua([[vim.fn.search('heard', 'n') == 0]])
end)

test('a simulation takes moves, goes back and evaluates', {}, function(editor)
  verify(editor, BITS)
  editor:type(':Gainsay simulate<CR>')
  editor:sees('Initial states')
  editor:type(':Gainsay choose<CR>')
  editor:pick('bit = one')
  editor:sees('Step 0 of 0')
  editor:sees('Moves')
  editor:type('<C-w>w')
  editor:find('→ Environment: deliver')
  editor:type('<CR>')
  editor:sees('Bob.heard = one')
  editor:type(':Gainsay evaluate K(Bob, !isZero)<CR>')
  editor:is_told('is true at step 1')
  editor:type('p')
  editor:sees('Step 0 of 1')
  editor:type(':Gainsay evaluate K(Bob, !isZero)<CR>')
  editor:is_told('is false at step 0')
end)

test('Stop ends a verification', { init = ON_SAVE }, function(editor)
  editor:open('spec.ispl', Editor.read('tests/specs/odometer.ispl'))
  editor:wait_lua('vim.b.gainsay_status')
  editor:type(':Gainsay<CR>')
  editor:sees('… checking · Stop')
  editor:type(':Gainsay stop<CR>')
  editor:stops_seeing('… checking')
  assert(not editor:screen():find('out of time'), 'it ended by itself')
end)

test('draw writes a picture, and a refusal is a sentence', {}, function(editor)
  verify(editor, BITS)
  editor:type(':Gainsay next<CR>')
  editor:is_told('No counterexample or simulation is open.')
  editor:type(':Gainsay draw states.dot<CR>')
  editor:is_told('wrote states.dot')
  editor:wait_lua([[vim.fn.readfile('states.dot')[1]:find('digraph')]])
end)

test('a buffer without a name is verified', {}, function(editor)
  editor:lua([[vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(..., '\n'))]], BITS)
  editor:type(':setfiletype ispl<CR>')
  editor:wait_lua('vim.b.gainsay_status')
  editor:type(':Gainsay<CR>')
  editor:sees('✗ 2 hold, 1 fails')
end)

test('closing a spec closes its steps', {}, function(editor)
  open_walk(editor)
  editor:type(':split other.txt<CR>:bwipeout spec.ispl<CR>')
  editor:stops_seeing('Step 0 of 3')
end)

test('quitting the spec leaves no step window behind', {}, function(editor)
  open_walk(editor)
  editor:type(':tabnew<CR>gT:quit<CR>')
  editor:wait_lua([[vim.fn.tabpagenr('$') == 1 and vim.fn.winnr('$') == 1]])
end)

test('a server that dies takes its verdicts and steps along', {}, function(editor)
  open_walk(editor)
  editor:lua([[vim.lsp.get_clients()[1]:stop(true)]])
  editor:stops_seeing('Step 0 of 3')
  editor:stops_seeing('2 hold')
end)

test('tree-sitter highlights, and health and help are there', {}, function(editor)
  editor:open('spec.ispl', BITS)
  editor:find('Protocol')
  editor:wait_lua('vim.b.ts_highlight and vim.treesitter.get_parser():parse()')
  editor:wait_lua([[vim.list_contains(vim.treesitter.get_captures_at_cursor(), 'keyword')]])
  editor:type(':checkhealth gainsay<CR>')
  editor:sees('OK gainsay ')
  editor:sees('OK ispl has its parser')
  editor:type(':help :Gainsay<CR>')
  editor:sees('Verify what has no verdict yet')

  local doc = editor.plugin .. '/editors/nvim/doc'
  vim.cmd.helptags(doc)
  local tags = table.concat(vim.fn.readfile(doc .. '/tags'), '\n') .. '\n'
  assert(tags == Editor.read('editors/nvim/doc/tags'), 'run :helptags editors/nvim/doc')
end)

test('without a compiler all else works', { env = { CC = 'no-such-cc' } }, function(editor)
  verify(editor, BITS)
  editor:wait_lua([[vim.b.current_syntax == 'ispl']])
  editor:type(':checkhealth gainsay<CR>')
  editor:sees('ispl has no parser: the C compiler')
end)

test('without a server the user is told', { unbuilt = true, env = { PATH = '' } }, function(editor)
  editor:open('spec.ispl', BITS)
  editor:is_told('`gainsay` was not found')
  editor:type(':checkhealth gainsay<CR>')
  editor:sees('cargo build --release')
end)

io.write(('%d passed, %d failed\n'):format(passed, failed))
os.exit(failed == 0 and 0 or 1)
