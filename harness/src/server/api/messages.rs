use axum::Json;
use axum::body::Body;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::server::actions::messages;
use crate::server::http::body;
use crate::server::http::error::HttpError;
use crate::server::visit::Visit;

#[derive(Deserialize)]
struct Message {
    text: String,
    problem: Option<String>,
    #[serde(default)]
    public: bool,
}

type Created = Result<(StatusCode, Json<Value>), HttpError>;

pub async fn announcements(visit: Visit) -> Json<Value> {
    Json(json!({ "announcements": visit.server.state().messages.announcements }))
}

pub async fn questions(visit: Visit) -> Result<Json<Value>, HttpError> {
    let (reader, state) = (visit.principal.clone()?, visit.server.state());
    let listed = state.messages.questions_for(&reader).map(|question| {
        let mut listed = json!({
            "id": question.id, "time": question.time, "problem": question.problem,
            "text": question.text, "answer": question.answer, "public": question.is_public,
        });
        if visit.is_organizer() {
            listed["team"] = json!(question.team);
        }
        listed
    });
    Ok(Json(json!({ "questions": listed.collect::<Value>() })))
}

pub async fn announce(visit: Visit, body: Body) -> Created {
    let message: Message = body::json(body).await?;
    created(visit.blocking(move |visit| messages::announce(visit, &message.text)).await?)
}

pub async fn withdraw(visit: Visit, Path(id): Path<String>) -> Result<Json<Value>, HttpError> {
    let answer = Json(json!({ "id": id }));
    visit.blocking(move |visit| messages::withdraw(visit, &id)).await?;
    Ok(answer)
}

pub async fn ask(visit: Visit, body: Body) -> Created {
    let team = visit.team()?.id.clone();
    let message: Message = body::json(body).await?;
    let ask =
        move |visit: &Visit| messages::ask(visit, &team, message.problem.as_deref(), &message.text);
    created(visit.blocking(ask).await?)
}

pub async fn answer(
    visit: Visit,
    Path(id): Path<String>,
    body: Body,
) -> Result<Json<Value>, HttpError> {
    let message: Message = body::json(body).await?;
    let id = visit
        .blocking(move |visit| messages::answer(visit, &id, &message.text, message.public))
        .await?;
    Ok(Json(json!({ "id": id })))
}

fn created(id: String) -> Created {
    Ok((StatusCode::CREATED, Json(json!({ "id": id }))))
}
