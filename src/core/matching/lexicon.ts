/** Words that any report may hold, whatever its defect. */
export const fillers = `
  a an the and or but if then else so as at by for from in into of on onto to with without is are was were be been being
  it its this that these those which who when where while what will would can could may might should must do does did
  has have had not no nor than there their they them we you your also only just any all each other such via per eg ie
  don doesn didn isn aren wasn hasn won wouldn
  etc now still here because instead rather both either even more most some very about after before over up out
  bug issue problem risk possible potential potentially incorrect incorrectly wrong always never every cause causes causing lead leads
  leading missing make makes use uses used using
  的 了 在 是 会 和 与 或 被 时 中 对 将 把 从 到 也 都 而 并 但 这 该 此 未 不 没有 导致 可能 存在 问题 进行 可以 应该`;

/** Each line holds other words for one kind of defect, so that reports with no word in common can still agree. */
export const kinds = `
  null nil none undefined nullptr npe dereference 空指针 空值 判空
  race concurrent concurrency parallel simultaneous atomic atomically 竞态 竞争 并发 原子
  await unawaited promise async asynchronous 异步
  leak unclosed close release dispose cleanup 泄漏 泄露 关闭 释放
  injection inject escape unescaped sanitize unsanitized concatenate interpolate 注入 转义 拼接
  sql sqli
  xss html 跨站脚本
  overflow underflow wraparound 溢出
  bound boundary past beyond offbyone 越界 边界 差一
  zero nan division divide 除零 除以零 除数
  secret credential password 密码 密钥 凭据
  stale outdated invalidate 陈旧 失效
  ignore swallow discard 忽略 吞掉
  authorization permission unauthorized 权限 越权 鉴权
  timeout hang forever infinite 超时 死循环 无限
  unused dead unreachable 未使用
  duplicate redundant twice 重复 冗余 两次
  typo misspelled spelling 拼写`;
